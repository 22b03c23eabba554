"""Direct access to a server that tests or benchmarks started themselves."""

from frontwatch.store.server.process import USER


def neo4j_client(server):
    import neo4j

    return neo4j.GraphDatabase.driver(
        server.running().address, auth=(USER, server.password()), notifications_min_severity="OFF"
    )


def wipe(driver):
    with driver.session() as session:
        for found in ("()-[n]->()", "(n)"):
            session.run(f"MATCH {found} CALL (n) {{ DELETE n }} IN TRANSACTIONS OF 20000 ROWS").consume()
