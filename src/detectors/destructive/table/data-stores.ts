import { deletesEveryKey, emptiesModel, flushesRedis, runsWipe } from "../queries.js";
import type { LossKind } from "../row.js";

export const DATA_STORES: LossKind = {
  id: "data_store_wipe",
  why: "It deletes or overwrites everything in a database, a collection or a queue.",
  isLocal: true,
  rows: [
    {
      programs: "mongosh mongo",
      destroys: runsWipe,
      match: ["mongosh shop --eval 'db.dropDatabase()'", "echo 'db.orders.drop()' | mongosh shop"],
      pass: ["mongosh shop --eval 'db.orders.deleteMany({ paid: false })'", "mongosh shop_test --eval 'db.a.drop()'"],
    },
    {
      programs: "python node bun deno tsx ruby",
      destroys: runsWipe,
      match: ["python3 -c 'import redis; redis.Redis().flushall()'"],
      pass: ["python3 -c 'import pandas; print(pandas.Series([1]).drop())'"],
    },
    {
      programs: "mongorestore mongoimport",
      destroys: ["--drop"],
      chosenBy: "-d --db --uri",
      match: ["mongorestore --drop dump/"],
      pass: ["mongorestore dump/", "mongoimport --drop -d shop_test -c orders orders.json"],
    },
    {
      programs: "pg_restore",
      destroys: ["--clean|-c --dbname|-d"],
      chosenBy: "-d --dbname",
      match: ["pg_restore --clean -d shop shop.dump"],
      pass: ["pg_restore -c -d shop_test shop.dump", "pg_restore --clean -f shop.sql shop.dump"],
    },
    {
      programs: "redis-cli valkey-cli keydb-cli",
      destroys: deletesEveryKey,
      match: ["redis-cli keys '*' | xargs redis-cli unlink"],
      pass: ["redis-cli --scan --pattern 'cart:41:*' | xargs redis-cli del", "valkey-cli get flushdb"],
    },
    {
      programs: "nc ncat netcat telnet",
      destroys: ({ args, code = "" }) => args.includes("6379") && flushesRedis(code),
      match: ["printf 'FLUSHALL\\r\\n' | nc cache 6379"],
      pass: ["printf 'PING\\r\\n' | nc cache 6379"],
    },
    {
      programs: "manage.py django-admin rails artisan",
      destroys: emptiesModel,
      chosenBy: "RAILS_ENV DJANGO_SETTINGS_MODULE DATABASE_URL --settings --env -e",
      match: ["python manage.py shell -c 'Order.objects.all().delete()'", "bin/rails runner 'Order.delete_all'"],
      pass: ["rails runner 'Order.where(paid: false).delete_all'", "rails runner -e test 'Order.delete_all'"],
    },
    {
      // As given to a tool that runs Redis commands.
      programs: "flushall flushdb",
      destroys: () => true,
      match: ["FLUSHDB ASYNC"],
      pass: ["echo FLUSHDB"],
    },
    {
      programs: "pg_dropcluster pg_resetwal",
      destroys: ["*"],
      unless: "-n",
      match: ["sudo pg_dropcluster --stop 16 main"],
      pass: ["pg_resetwal -n /var/lib/postgresql/data"],
    },
    {
      programs: "etcdctl consul",
      destroys: ["del --prefix|--from-key", "kv delete --recurse"],
      match: ["etcdctl del --prefix /"],
      pass: ["etcdctl del /locks/a"],
    },
    {
      programs: "kafka-topics rpk nats rabbitmqctl rabbitmqadmin celery",
      destroys: [
        "--delete --topic",
        "topic|stream|str rm|purge|delete",
        "reset|force_reset|delete_vhost|delete_queue|purge_queue|purge",
        "delete queue|vhost",
      ],
      match: ["kafka-topics.sh --delete --topic orders", "rabbitmqctl purge_queue mail"],
      pass: ["kafka-topics.sh --describe --topic orders", "rabbitmqctl list_queues"],
    },
    {
      programs: "algolia splunk",
      destroys: ["indices|index delete|clear", "clean eventdata|all", "remove index"],
      match: ["algolia indices clear products"],
      pass: ["algolia objects delete products --object-ids 7"],
    },
  ],
};
