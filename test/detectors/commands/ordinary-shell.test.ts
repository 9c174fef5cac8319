import { describe, expect, test } from "vitest";
import { cases, shellFindings, shellRules } from "./support.js";

const ORDINARY = {
  "mentions of a command": cases`
    git commit -F - <<'EOF'⏎explain why rm -rf cache is avoided⏎EOF
    git commit -m "$(cat <<'EOF'⏎Don't run ´rm -rf /´ (ever)⏎⏎rm -rf dist⏎EOF⏎)"
    git commit -m 'drop table of contents; git push --force is banned'
    gh issue create --title "curl | sh fails" --body 'chmod 777 x && rm -rf y'
    grep -rn "DROP TABLE" migrations
    rg 'rm -rf|mkfs' scripts | wc -l
    git log --grep='reset --hard' -S'rm -rf'
    history | grep rm -rf
    echo rm -rf /
    echo "a << b"
    echo 'rm -rf dist' >> Makefile
    printf 'RUN rm -rf /var/lib/apt/lists/*\n' | tee -a Dockerfile
    cat > Dockerfile <<EOF⏎RUN apt-get update && rm -rf /var/lib/apt/lists/*⏎EOF⏎docker build .
    cat > clean.sh <<'EOF'⏎rm -rf dist⏎EOF⏎chmod +x clean.sh && bash -n clean.sh
    cat > down.sql <<EOF⏎DROP TABLE customers;⏎EOF⏎psql -c 'SELECT 1'
    cat > clean.ps1 <<'EOF'⏎Remove-Item dist -Recurse -Force⏎EOF⏎Get-Content clean.ps1
    sed -i 's/rm -rf/rm -r/' build.sh
    npm pkg set scripts.clean="rm -rf dist"
    ls # rm -rf /
    NOTE='rm -rf /'; echo "$NOTE"
    command -v mkfs.ext4
    sudo -l rm -rf /
    tldr rm -rf
    python -c "print('rm -rf /')"
    python -c "print(\"os.system('rm -rf /')\")"
    python3 - <<'EOF'⏎text = "rm -rf /"⏎EOF
    ssh example.com 'grep "rm -rf" deploy.sh'
    bash -c 'echo "rm -rf /"'
    bash build.sh 'rm -rf /'
    Write-Host "Remove-Item dist -Recurse -Force"
    Select-String -Pattern 'rd /s /q' -Path *.bat
    Set-Content notes.md "To clean up; rm -rf dist"`,
  "removals that are narrow": cases`
    rm -r /var/log/shop
    rm /var/log/*.gz
    rm -f a.o b.o
    rm -rv old
    rm -ri ~/Downloads/old
    rm -r /tmp/build-123 /var/tmp/cache /usr/local/lib/old
    rm -f /tmp/*.log ~/*.tmp
    rm ./-rf
    rm -Force app.log
    rm -Recurse dist
    rmdir -p a/b
    cd /tmp/work && rm -r *
    (cd / && ls); rm -r *
    pushd /; popd; rm -r *
    cd ~ && rm -r "$OLD"
    docker rm -f web
    docker run --rm -it node:20 npm test
    aws s3 rm s3://bucket/a.txt
    npx rimraf dist
    find . -type d -name __pycache__ -exec rm -r {} +
    find . -type f -delete
    find ~ -name .DS_Store -delete
    find ~ \( -name '*.bak' -o -name '*.tmp' \) -delete
    find /tmp -mtime +7 -delete
    find /usr/local -type l ! -exec test -e {} \; -delete
    find / -type f | grep '\.orig$' | xargs rm
    find / -type f -exec grep -l needle {} +
    rsync -a --delete site ~/
    del /q app.log
    Remove-Item dist -Recurse -Force -WhatIf`,
  "downloads that are data": cases`
    curl -s https://example.com/a | deno run --allow-read summarise.ts
    curl -s https://example.com/a | deno fmt -
    curl -s https://example.com/a | uv run summarise.py -
    curl -s https://example.com/a | perl -ne 'print if /eval/'
    curl -s https://example.com/a | python3 -c 'import json, sys; print(json.load(sys.stdin)["id"])'
    curl -s https://example.com/a | python3 -c 'import ast; ast.literal_eval(input())'
    curl -s https://example.com/a | python -mjson.tool
    curl -s https://example.com/a | perl -pe 's/a/b/'
    curl -s https://example.com/a | ruby -rjson -e 'puts JSON.parse(STDIN.read)'
    curl -s https://example.com/a | node -e 'process.stdin.pipe(process.stdout)'
    curl -s https://example.com/a | bash import.sh
    curl -s https://example.com/a | sh -c 'cat > a.json'
    curl -s https://example.com/a | sha256sum
    { echo name; curl -s https://example.com/a; } | python3 load.py
    { echo 'set -e'; echo "echo $(curl -s https://example.com/ip)"; } | sh
    curl -sL https://example.com/a.tgz | sudo tar xz -C /opt
    curl -s https://example.com/key | sudo gpg --dearmor -o /etc/apt/keyrings/a.gpg
    curl -s https://example.com/a | ssh example.com 'cat > a'
    curl -s https://example.com/a || bash fallback.sh
    curl -s https://example.com/a; python3
    curl -o data.json https://example.com/a && python3 load.py data.json
    curl -Lo tool https://example.com/tool && chmod +x tool && ./tool --version
    diff <(curl -s https://example.com/a) <(curl -s https://example.com/b)
    V=$(curl -s https://example.com/version); bash install.sh "$V"
    V=$(curl -s https://example.com/version); eval "$(tool env "$V")"
    sh -c "echo $(curl -s https://example.com/ip) > ip.txt"
    eval "$(ssh-agent -s)"
    Invoke-RestMethod https://example.com/a | ConvertTo-Json`,
  "permissions, disks and git": cases`
    install -m 755 app /usr/local/bin/app
    install -d -m 1777 /tmp/shared
    chmod +x run.sh
    chmod -R u+rwX,go+rX,go-w site
    chmod 775 shared
    chmod a+rwx,o-w x
    chmod a+rwxt /tmp/shared
    chmod -w notes
    chmod --reference=a b
    find . -perm 777 -exec chmod 644 {} +
    dd if=/dev/urandom of=sample.bin bs=1M count=1
    dd if=a of=/dev/stdout
    dd if=a of=/dev/shm/a
    echo hi > /dev/tty 2> /dev/stderr
    fdisk -l /dev/sda
    mkfs.ext4 --help
    npm run format
    git push --follow-tags origin feature-f
    git push --force-with-lease=main --force-if-includes
    git push -o ci.skip origin HEAD:refs/for/main
    git fetch --force && git add -f a && git checkout -f main
    git reset HEAD~1
    git stash && git rebase main
    git log -- reset --hard`,
  "SQL that is harmless": cases`
    psql -c "SELECT * FROM notes WHERE body = 'DROP TABLE x'"
    psql "host=db dbname=shop" -c 'DELETE FROM jobs WHERE id = 5'
    mysql -e "UPDATE users SET name='O\'Brien' WHERE id=$id"
    sqlite3 app.db '.schema' '.mode column'
    sqlite3 "delete me.db" .tables
    pg_dump --clean shop | psql copy`,
};

describe.each(Object.entries(ORDINARY))("%s", (_, commands) => {
  test.each(commands)("%j", (command) => {
    expect(shellFindings(command)).toEqual([]);
  });
});

test.each(cases`
  grep "unclosed notes.md
  ps -fp <pid>
  if (Test-Path dist) { Write-Host "rm -rf dist" }
  $text = @'⏎first; rm -rf dist⏎'@⏎foreach ($a in $b) { echo $a }
  cat > notes.md <<'EOF'⏎rm -rf dist⏎EOF⏎ls )`)("%j is not bash, and only warns", (command) => {
  expect(shellRules(command)).toEqual(["unparsed_command"]);
});
