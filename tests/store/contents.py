from frontwatch.store.contents import graph_tables


def graph_contents(store):
    """The rows of every table, so that two small graphs can be compared with `==`."""
    with store.reading():
        return {name: table.rows() for name, table in graph_tables(store)}
