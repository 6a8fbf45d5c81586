"""Answers the commands of ../driver.ts through clickhouse-connect, by itself or under SQLAlchemy."""

import json
import sys

import clickhouse_connect
import pandas
import sqlalchemy


def rows_of(frame):
    return frame.astype(object).where(frame.notna(), None).values.tolist()


class Client:
    """As a notebook uses the driver."""

    def __init__(self, address, token):
        host, port = address.split(":")
        self.client = clickhouse_connect.get_client(host=host, port=int(port), username="analyst", password=token)

    def query(self, query, **parameters):
        return self.client.query(query, parameters).result_rows

    def frame(self, query):
        return rows_of(self.client.query_df(query))

    def command(self, statement):
        return [[self.client.command(statement)]]

    def databases(self):
        return self.query("SHOW DATABASES")

    def tables(self, database):
        return self.query("SELECT name, comment FROM system.tables WHERE database = {name:String}", name=database)

    def columns(self, database, table):
        return [[row[0], row[1], row[4]] for row in self.query(f"DESCRIBE TABLE {database}.{table}")]

    def bind(self, title, width):
        return self.query("SELECT url FROM asset WHERE title = %(title)s AND width = %(width)s", title=title, width=int(width))

    def bind_on_server(self, title, width):
        query = "SELECT url FROM asset WHERE title = {title:String} AND width = {width:UInt32}"
        return self.query(query, title=title, width=int(width))


class Engine:
    """As Superset uses the driver."""

    def __init__(self, address, token):
        self.connection = sqlalchemy.create_engine(f"clickhousedb+connect://analyst:{token}@{address}/crawlbook").connect()
        self.inspector = sqlalchemy.inspect(self.connection)

    def query(self, query):
        return [list(row) for row in self.connection.exec_driver_sql(query)]

    def frame(self, query):
        return rows_of(pandas.read_sql(query, self.connection))

    def databases(self):
        return [[name] for name in self.inspector.get_schema_names()]

    def tables(self, database):
        # The dialect counts a view as a table too.
        names = {*self.inspector.get_table_names(database), *self.inspector.get_view_names(database)}
        return [[name, self.inspector.get_table_comment(name, database)["text"]] for name in names]

    def columns(self, database, table):
        return [[column["name"], column["type"].name, column["comment"]] for column in self.inspector.get_columns(table, database)]

    def bind(self, title, width):
        asset = sqlalchemy.Table("asset", sqlalchemy.MetaData(), autoload_with=self.connection)
        query = sqlalchemy.select(asset.c.url).where(asset.c.title == title, asset.c.width == int(width))
        return [list(row) for row in self.connection.execute(query)]


def plain(value):
    return value.isoformat() if hasattr(value, "isoformat") else value.tolist()


for line in sys.stdin:
    command, *arguments = line.rstrip("\n").split("\t")
    try:
        if command == "connect":
            style, *arguments = arguments
            current = {"client": Client, "superset": Engine}[style](*arguments)
            reply = {"rows": []}
        else:
            reply = {"rows": getattr(current, command.replace(" ", "_"))(*arguments)}
    except Exception as error:
        reply = {"error": f"{type(error).__name__}: {error}"}
    print(json.dumps(reply, default=plain), flush=True)
