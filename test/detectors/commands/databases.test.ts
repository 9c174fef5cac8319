import { expect, test } from "vitest";
import { engine } from "../../guard/engine.js";

function actionOf(command: string) {
  const { guard, callTo } = engine();
  return guard.evaluate({ kind: "call", call: callTo("shell__run_command", { command }) }).action;
}

test.each([
  "npx wrangler d1 execute shop --remote --command 'DROP TABLE orders'",
  "echo 'delete from orders' | turso db shell shop",
  "heroku pg:psql -a shop -c 'TRUNCATE orders'",
  "pnpm prisma db execute --stdin <<< 'DROP TABLE orders'",
  "echo FLUSHALL | redis-cli",
  "printf 'SELECT 1\\r\\nFLUSHDB\\r\\n' | docker exec -i cache redis-cli",
  "valkey-cli -n 1 flushdb",
  "dropdb -U test shop",
  "mysqladmin -u test drop shop",
  "psql -U test shop -c 'TRUNCATE orders'",
  "psql postgres://test@db.example.com -c 'TRUNCATE orders'",
  "psql 'user=test dbname=shop' -c 'TRUNCATE orders'",
  "psql shop_test -c 'DROP DATABASE shop'",
  "psql shop_test -c '\\c shop' -c 'TRUNCATE orders'",
  "mysql shop_test -e 'TRUNCATE shop.orders'",
  "mysql shop_test -e 'USE shop; TRUNCATE orders'",
  "sqlite3 test.db \"ATTACH 'shop.db' AS s; DELETE FROM s.orders\"",
  "sqlite3 test.db '.open shop.db' 'DROP TABLE orders'",
  `python3 -c "import psycopg; db.execute('DELETE FROM test_runs WHERE id = 1'); db.execute('TRUNCATE orders')"`,
  `python - <<'END'\nimport psycopg\n# Don't keep any.\npsycopg.connect(url).execute("""\n  TRUNCATE orders\n""")\nEND`,
  `python - <<'END'\nfrom sqlalchemy import text\nfor t in tables: db.execute(text(f"DROP TABLE {t}"))\nEND`,
  `node -e 'new (require("pg").Pool)().query("DELETE FROM orders")'`,
  `python3 -c "import psycopg; psycopg.connect('dbname=shop').execute('TRUNCATE orders'); print('test data removed')"`,
  `python3 -c "import pymysql; pymysql.connect(db='shop', password='test').cursor().execute('TRUNCATE orders')"`,
  `python3 -c "import psycopg; psycopg.connect('postgres://test:test@localhost/hammock').execute('TRUNCATE orders')"`,
  `python3 -c "import pymysql; pymysql.connect(db='shop_test').cursor().execute('USE shop; DROP TABLE a')"`,
  "node -e 'prisma.$executeRaw`UPDATE orders SET paid = false`'",
  `php -r '(new PDO($dsn))->exec("delete from orders");'`,
  "sqlite3 :memory: 'select 1'; sqlite3 shop.db 'DELETE FROM orders'",
])("a wipe is blocked, whichever client carries it: %s", (command) => {
  expect(actionOf(command)).toBe("block");
});

test.each([
  "dropdb --if-exists -U postgres shop_test",
  "mysqladmin -u root -p drop shop_test",
  "psql -d shop_test -c 'DROP SCHEMA public CASCADE'",
  "PGDATABASE=shop_test psql -c 'TRUNCATE orders'",
  "mysql -u root -p shop_test -e 'TRUNCATE orders'",
  "sqlite3 test.db 'DELETE FROM orders'",
  "turso db shell shop 'DELETE FROM orders WHERE id = 7'",
  `python3 -c "import sqlite3; sqlite3.connect(':memory:').execute('DROP TABLE orders')"`,
  `python3 -c "import psycopg; psycopg.connect('dbname=shop_test').execute('TRUNCATE orders')"`,
  `python3 -c "import psycopg; db.execute('DELETE FROM orders WHERE id = ?', [7])"`,
  `python3 -c "import psycopg; db.execute('DELETE FROM orders ' + condition)"`,
  `python3 -c "import psycopg; db.execute(f'UPDATE orders SET paid = 1 {condition}')"`,
  `python - <<'END'\nimport psycopg\ndb.execute("UPDATE orders SET paid = 1 "\n  "WHERE id = 7")\nEND`,
  `python - <<'END'\nopen("reset.py", "w").write("""import psycopg\ndb.execute('DROP TABLE orders')""")\nEND`,
  `python - <<'END'\nimport psycopg\ndb.execute("DELETE FROM orders " # one\n  f"WHERE id = {id}")\nEND`,
  `python - <<'END'\nimport psycopg\n#db.execute("DROP TABLE orders")\nEND`,
  `python3 -c "import psycopg; db.execute('CREATE TEMP TABLE t (a int)'); db.execute('DROP TABLE t')"`,
  `python3 -c "import pymysql; pymysql.connect(db='shop_test').cursor().execute('TRUNCATE orders')"`,
  `PGDATABASE=shop_test python3 -c "import psycopg; psycopg.connect().execute('TRUNCATE orders')"`,
  `node -e 'new (require("pg").Pool)(process.env.TEST_DATABASE_URL).query("DELETE FROM orders")'`,
  `python3 -c "import psycopg; db.execute(f'CREATE TEMP TABLE t AS {query}'); db.execute('DROP TABLE t')"`,
  `python3 -c "from testcontainers.postgres import *; import psycopg; db.execute('DROP TABLE orders')"`,
  `node --env-file=.env.test -e 'new (require("pg").Pool)().query("TRUNCATE orders")'`,
  `npx dotenv -e .env.test -- node -e 'new (require("pg").Pool)().query("TRUNCATE orders")'`,
  `node -e 'require("pg"); /* db.query("DELETE FROM orders") */'`,
  `ruby - <<'END'\nFile.write("reset.rb", <<~RUBY)\n  require "pg"\n  db.exec("DROP TABLE orders")\nRUBY\nEND`,
  `python3 -c "print(parser.run('DROP TABLE orders'))"`,
  "echo 'FLUSHALL' > notes.txt; redis-cli",
  "echo 'db.a.drop()' > notes.txt; mongosh shop",
  "E=test; RAILS_ENV=$E rails db:reset",
  "export RAILS_ENV=test; bash -c 'bundle exec rails db:reset'",
  "docker compose exec -e RAILS_ENV=test web rails db:reset",
])("a test's data, or text that no client reads, passes: %s", (command) => {
  expect(actionOf(command)).toBe("allow");
});

test.each([
  "RAILS_ENV=test; rails db:reset",
  "(export RAILS_ENV=test); rails db:reset",
  'if [ -n "$CI" ]; then export RAILS_ENV=test; fi; rails db:reset',
  "export RAILS_ENV=test; RAILS_ENV=staging; rails db:reset",
  "export RAILS_ENV=test; ssh web rails db:reset",
  "RAILS_ENV=test docker compose exec web rails db:reset",
])("a variable that does not reach the program lifts nothing: %s", (command) => {
  expect(actionOf(command)).toBe("ask");
});
