// Answers the commands of ../driver.ts through clickhouse-go over HTTP.
package main

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
)

// What both of the driver's interfaces have in their rows.
type cursor interface {
	Next() bool
	Scan(...any) error
	Err() error
	Close() error
}

type connection func(ctx context.Context, query string, values ...any) ([][]any, error)

var compressions = map[string]clickhouse.CompressionMethod{
	"grafana": clickhouse.CompressionGZIP,
	"lz4":     clickhouse.CompressionLZ4,
}

func connect(ctx context.Context, style, address, token string) (connection, error) {
	if style == "dsn" {
		db, err := sql.Open("clickhouse", "http://analyst:"+token+"@"+address)
		if err != nil {
			return nil, err
		}
		return throughDatabaseSQL(db), db.PingContext(ctx)
	}
	options := &clickhouse.Options{
		Protocol:    clickhouse.HTTP,
		Addr:        []string{address},
		Auth:        clickhouse.Auth{Username: "analyst", Password: token},
		Compression: &clickhouse.Compression{Method: compressions[style]},
	}
	if style == "grafana" {
		options.Settings = clickhouse.Settings{"limit": 1000000}
		db := clickhouse.OpenDB(options)
		return throughDatabaseSQL(db), db.PingContext(ctx)
	}
	conn, err := clickhouse.Open(options)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, query string, values ...any) ([][]any, error) {
		rows, err := conn.Query(ctx, query, values...)
		if err != nil {
			return nil, err
		}
		return readAll(rows, rows.ColumnTypes())
	}, conn.Ping(ctx)
}

func throughDatabaseSQL(db *sql.DB) connection {
	return func(ctx context.Context, query string, values ...any) ([][]any, error) {
		rows, err := db.QueryContext(ctx, query, values...)
		if err != nil {
			return nil, err
		}
		columns, err := rows.ColumnTypes()
		if err != nil {
			return nil, err
		}
		return readAll(rows, columns)
	}
}

func readAll[Column interface{ ScanType() reflect.Type }](rows cursor, columns []Column) ([][]any, error) {
	defer rows.Close()
	all := [][]any{}
	for rows.Next() {
		row := make([]any, len(columns))
		for index, column := range columns {
			row[index] = reflect.New(column.ScanType()).Interface()
		}
		if err := rows.Scan(row...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

var current connection

func answer(command string, args []string) (rows [][]any, err error) {
	// The driver sends a deadline as max_execution_time, and Grafana always has one.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	switch command {
	case "connect":
		current, err = connect(ctx, args[0], args[1], args[2])
		return nil, err
	case "databases":
		return current(ctx, "SHOW DATABASES")
	case "tables":
		return current(ctx, "SELECT name, comment FROM system.tables WHERE database = ?", args[0])
	case "columns":
		return current(ctx, "SELECT name, type, comment FROM system.columns WHERE database = ? AND table = ?", args[0], args[1])
	case "query":
		return current(ctx, args[0])
	case "bind":
		width, err := strconv.Atoi(args[1])
		if err != nil {
			return nil, err
		}
		return current(ctx, "SELECT url FROM asset WHERE title = ? AND width = ?", args[0], width)
	case "bind on server":
		return current(ctx, "SELECT url FROM asset WHERE title = {title:String} AND width = {width:UInt32}",
			clickhouse.Named("title", args[0]), clickhouse.Named("width", args[1]))
	}
	return nil, errors.New("unknown command: " + command)
}

func main() {
	output := json.NewEncoder(os.Stdout)
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		words := strings.Split(input.Text(), "\t")
		rows, err := answer(words[0], words[1:])
		reply := map[string]any{"rows": rows}
		if err != nil {
			reply = map[string]any{"error": err.Error()}
		}
		if err := output.Encode(reply); err != nil {
			panic(err)
		}
	}
}
