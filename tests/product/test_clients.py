"""Outside clients read the written-back results, with the examples of the manual."""

import os
import subprocess
from pathlib import Path

import pytest

import frontwatch as fw
from tests.product.manual import ROOT, blocks

GUIDE = ROOT / "docs/querying.md"


@pytest.fixture
def steps(neo4j_store, tmp_path):
    return fw.run(neo4j_store, fw.generate_corpus(900).table, out=tmp_path)


def newest_fronts(steps):
    return sorted(steps["fronts"].tables["fronts"].filter(end_year=2024)["id"])


def test_py2neo_reads_areas_and_fronts(steps, neo4j_store, neo4j_server):
    script = {"address": neo4j_store.location, "password": neo4j_server.password()}
    exec(blocks(GUIDE, "py")[0], script)
    assert script["areas"] == steps["forecast"].tables["areas"].select("id", "name").to_dicts() != []
    assert sorted(front["id"] for front in script["fronts"]) == newest_fronts(steps)


@pytest.mark.jdbc
def test_jdbc_reads_fronts_with_sql(steps, neo4j_store, neo4j_server):
    jar = os.environ["FRONTWATCH_TEST_JDBC_JAR"]
    address = neo4j_store.location.replace("bolt:", "jdbc:neo4j:") + "?enableSQLTranslation=true"
    command = ["java", "-cp", jar, Path(__file__).with_name("Sql.java"), address, blocks(GUIDE, "sql")[0]]
    printed = subprocess.check_output(
        command, env=os.environ | {"PASSWORD": neo4j_server.password()}, text=True
    )
    assert sorted(printed.split()) == newest_fronts(steps)
