import type { LossKind } from "../row.js";

const CONNECTION = "DATABASE_URL DB_URL DB_NAME DB_DATABASE PGDATABASE";
/** A project's own script is unseen, but such a name says what it does. */
const RESET_TASK = `{db,database,prisma,migrate,supabase}[:_-]{reset,drop,wipe,fresh,nuke} |
  {reset,drop,wipe}[:_-]{db,database}`;

export const FRAMEWORKS: LossKind = {
  id: "database_reset",
  why: "It drops or empties the tables of the application's database.",
  rows: [
    {
      programs: "prisma",
      destroys: [
        "migrate reset",
        "db push --force-reset|--accept-data-loss",
        // Prisma empties the shadow database before it uses it.
        "migrate diff --shadow-database-url=$database_url|--shadow-database-url=$direct_url",
      ],
      // It does not read NODE_ENV.
      chosenBy: `${CONNECTION} --url`,
      match: ["yarn prisma migrate reset -f", "NODE_ENV=test npx prisma@6 db push --force-reset"],
      pass: ["npx prisma db push", "npx dotenv -e .env.test -- prisma migrate reset"],
    },
    {
      programs: "drizzle-kit",
      destroys: ["push|push:* --force"],
      chosenBy: `${CONNECTION} --url --config`,
      match: ["bunx drizzle-kit push --force"],
      pass: ["npx drizzle-kit push", "npx drizzle-kit drop"],
    },
    {
      programs: "supabase",
      destroys: ["db reset"],
      chosenBy: "--db-url",
      match: ["supabase db reset --linked"],
      pass: ["supabase db push"],
    },
    {
      programs: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm sequelize sequelize-cli knex",
      destroys: [
        "schema:drop | migration:fresh | schema:fresh | db:drop | db:migrate:undo:all",
        "migrate:rollback --all",
      ],
      chosenBy: `${CONNECTION} NODE_ENV --env`,
      match: ["npx typeorm -d data-source.ts schema:drop", "npx knex migrate:rollback --all"],
      pass: ["npx sequelize-cli db:drop --env test", "npx knex migrate:rollback"],
    },
    {
      programs: "rails rake hanami",
      destroys: [
        "... db:{drop,reset,purge,setup,truncate_all,migrate:reset,schema:load,structure:load,seed:replant}{,:*}",
        "db drop|reset",
      ],
      unless: "-T -D -n --tasks --describe",
      chosenBy: `${CONNECTION} RAILS_ENV RACK_ENV HANAMI_ENV`,
      match: ["bundle exec rake db:drop db:create", "RAILS_ENV=test rails db:reset; rails db:reset"],
      pass: ["rails db:migrate", "rails db:test:prepare", "rake db:schema:load RAILS_ENV=test"],
    },
    {
      programs: "artisan art ace",
      destroys: ["migrate:{fresh,refresh,reset} | migration:{fresh,refresh,reset} | db:wipe | db:truncate"],
      chosenBy: `${CONNECTION} APP_ENV DB_CONNECTION --env --database`,
      match: ["./vendor/bin/sail artisan db:wipe", "node ace migration:fresh"],
      pass: ["php artisan migrate", "php artisan migrate:fresh --env=testing"],
    },
    {
      programs: "console doctrine",
      destroys: ["doctrine:{database,schema}:drop | d:{d,s}:d | orm:schema-tool:drop", "doctrine:fixtures:load|d:f:l"],
      unless: "--append --dump-sql",
      chosenBy: `${CONNECTION} APP_ENV --env -e`,
      match: ["php bin/console doctrine:database:drop --force"],
      pass: ["bin/console doctrine:fixtures:load --append", "bin/console d:d:d --force --env=test"],
    },
    {
      programs: "manage.py django-admin django",
      destroys: ["flush|reset_db|reset_schema", "migrate * zero"],
      unless: "--fake --plan",
      chosenBy: `${CONNECTION} DJANGO_SETTINGS_MODULE --settings --database`,
      match: ["uv run python3 manage.py migrate shop zero", "./manage.py reset_db"],
      pass: ["python manage.py sqlflush", "python manage.py flush --settings=shop.settings.test"],
    },
    {
      programs: "alembic flask airflow",
      destroys: ["downgrade base", "db downgrade base", "db reset|drop"],
      unless: "--sql",
      chosenBy: `${CONNECTION} FLASK_ENV -c -n`,
      match: ["python -m alembic downgrade base", "airflow db reset -y"],
      pass: ["alembic downgrade -1", "alembic upgrade head"],
    },
    {
      programs: "mix",
      destroys: ["ecto.drop|ecto.reset|ash.reset", "do ... ecto.{drop,reset}{,?}", "ecto.rollback --all"],
      chosenBy: `${CONNECTION} MIX_ENV`,
      match: ["mix ecto.reset"],
      pass: ["MIX_ENV=test mix ecto.reset", "mix ecto.rollback"],
    },
    {
      programs: "dotnet dotnet-ef",
      destroys: ["... database drop", "... database update 0"],
      chosenBy: "ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT --environment --connection",
      match: ["dotnet ef database update 0"],
      pass: ["dotnet ef database update", "dotnet ef migrations remove"],
    },
    {
      programs: "flyway liquibase",
      destroys: ["clean|drop-all|dropall"],
      chosenBy: "--url",
      match: ["flyway -url=jdbc:postgresql://db/shop clean"],
      pass: ["flyway migrate", "liquibase update"],
    },
    {
      programs: "mvn mvnw gradle gradlew",
      destroys: ["... flyway:clean | liquibase:dropall | {,*:}flywayclean | {,*:}dropall"],
      match: ["./mvnw compile flyway:clean"],
      pass: ["./gradlew clean build"],
    },
    {
      programs: "diesel sqlx cargo sea-orm-cli dbmate goose migrate atlas",
      destroys: [
        "database|db drop|reset",
        "sqlx database|db drop|reset",
        "migrate fresh|refresh|reset",
        "schema clean",
        "drop|reset",
        "down --all",
        "postgres|mysql|sqlite3 * reset",
      ],
      chosenBy: `${CONNECTION} --database-url --database --url`,
      match: ["diesel database reset", "migrate -path db -database $DB drop -f"],
      pass: ["sqlx migrate run", "DATABASE_URL=postgres://localhost/shop_test dbmate drop"],
    },
    {
      programs: "wp drush",
      destroys: ["db reset|drop|clean", "site empty|delete", "sql:drop|sql-drop|site:install|si"],
      match: ["wp db reset --yes", "drush sql:drop -y"],
      pass: ["wp db export", "drush cache:rebuild"],
    },
    {
      programs: "npm pnpm yarn bun",
      destroys: [RESET_TASK, `run|run-script ${RESET_TASK}`, `workspace * ${RESET_TASK}`],
      chosenBy: `${CONNECTION} NODE_ENV`,
      match: ["npm run db:reset", "pnpm --filter api reset-db"],
      pass: ["npm run db:reset:test", "NODE_ENV=test pnpm db:reset", "npm test -- db-reset"],
    },
    {
      programs: "make just task",
      destroys: [`... ${RESET_TASK}`],
      unless: "-n",
      chosenBy: `${CONNECTION} ENV APP_ENV`,
      match: ["make build reset-db"],
      pass: ["make db-migrate", "make db-reset ENV=test"],
    },
  ],
};
