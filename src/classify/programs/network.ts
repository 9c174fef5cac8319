import { setOf, tableByName } from "../words.js";

/** How a program that talks to the network is told where to go. */
export interface NetworkProgram {
  /**
   * Which operands are addresses: all, the first, those with a dot, those written `host:path`, or only whole URLs.
   * The last two kinds of program may well run without naming a host.
   */
  readonly addresses: "all" | "first" | "dotted" | "remote" | "urls";
  /** The options that take a value, those of `via` included. */
  readonly valued: ReadonlySet<string>;
  /** Options whose value is a host that the traffic goes to or through. */
  readonly via: ReadonlySet<string>;
  /** Options that take addresses from a file. */
  readonly indirect: ReadonlySet<string>;
  /** Options whose value may follow in the same word, where its letters are no options: `-pPlum-Orchard`. */
  readonly attached: ReadonlySet<string>;
  /** Long options are written with one dash, in any letter case. */
  readonly oneDash?: boolean;
  /** If set, the program stays off the network unless it is given a host or one of these subcommands. */
  readonly subcommands?: ReadonlySet<string>;
}

type NetworkProgramSpec = Pick<NetworkProgram, "addresses" | "oneDash"> &
  Partial<Record<"valued" | "attached" | "via" | "indirect" | "subcommands", string>>;

const ENTRIES: Readonly<Record<string, NetworkProgramSpec>> = {
  curl: {
    addresses: "all",
    valued: `-A -b -c -C -d -D -e -E -F -H -m -o -P -Q -r -t -T -u -U -w -X -y -Y -z --aws-sigv4 --cacert --capath
      --cert --cert-type --ciphers --connect-timeout --continue-at --cookie --cookie-jar --data --data-ascii
      --data-binary --data-raw --data-urlencode --dump-header --form --form-string --header --interface --json
      --keepalive-time --key --limit-rate --mail-from --mail-rcpt --max-filesize --max-redirs --max-time --netrc-file
      --noproxy --oauth2-bearer --output --output-dir --pass --proto --proto-redir --proxy-user --range --referer
      --request --retry --retry-delay --retry-max-time --speed-limit --speed-time --stderr --time-cond --tls-max
      --trace --trace-ascii --unix-socket --upload-file --url-query --user --user-agent --variable --write-out`,
    via: "-x --proxy --preproxy --url --socks4 --socks4a --socks5 --socks5-hostname --doh-url --resolve --connect-to",
    indirect: "-K --config",
  },
  "wget aria2c axel": {
    addresses: "all",
    valued: `-a -A -B -D -e -I -l -o -O -P -Q -R -t -T -U -w -X --accept --body-data --body-file --directory-prefix
      --header --level --limit-rate --load-cookies --method --output-document --output-file --password --post-data
      --post-file --referer --reject --save-cookies --timeout --tries --user --user-agent --wait`,
    indirect: "-i --input-file",
  },
  "http https xh": {
    addresses: "first",
    valued: "-a -A -o -p --auth --auth-type --output --print --session --timeout",
  },
  "ssh autossh mosh ssh-copy-id": {
    addresses: "first",
    valued: "-b -B -c -D -e -E -F -i -I -l -L -m -M -o -O -p -Q -R -S -w -W",
    via: "-J",
  },
  sftp: { addresses: "first", valued: "-b -B -c -D -F -i -l -o -P -R -s -S", via: "-J" },
  "scp pscp": { addresses: "remote", valued: "-c -F -i -l -o -P -S", via: "-J", subcommands: "" },
  "rsync sshfs": { addresses: "remote", valued: "-e -f -o --rsh --filter --include --exclude", subcommands: "" },
  "nc ncat netcat telnet ftp lftp tftp": { addresses: "first", valued: "-c -e -i -p -q -s -w -X", via: "-x --proxy" },
  "ping ping6 traceroute tracert mtr ssh-keyscan": { addresses: "first", valued: "-c -i -I -l -m -p -s -t -T -w -W" },
  "dig nslookup host whois drill nmap lynx links elinks w3m": { addresses: "dotted", valued: "-p -t " },
  "invoke-webrequest iwr invoke-restmethod irm": {
    addresses: "all",
    valued: "--method --body --headers --outfile --infile --contenttype --useragent --timeoutsec",
    via: "--uri --proxy",
    oneDash: true,
  },
  "psql pg_dump pg_restore pg_isready mysql mariadb mysqldump mysqladmin redis-cli mongosh mongo": {
    addresses: "urls",
    attached: "-d -D -e -f -p -P -S -u -U",
    via: "-h --host",
    subcommands: "",
  },
  grpcurl: {
    addresses: "first",
    valued: `--h --d --authority --cacert --cert --key --connect-timeout --format --import-path --max-msg-sz --max-time
      --proto --protoset --reflect-header --rpc-header --servername --user-agent`,
    oneDash: true,
  },
  openssl: { addresses: "urls", via: "--connect --proxy", oneDash: true, subcommands: "s_client" },
  "gh glab aws gcloud gsutil az kubectl helm rclone s3cmd socat websocat mail mailx sendmail mutt swaks twine": {
    addresses: "urls",
  },
  "npm pnpm yarn bun pip pip3 uv poetry cargo gem go composer brew apt apt-get dnf yum apk docker podman": {
    addresses: "urls",
    subcommands: "install i ci add update upgrade download get publish login push pull",
  },
};

export const networkProgram = tableByName(ENTRIES, compile);

/** Spells the options of a program that takes `-Method` as the table does: `--method`. */
export function withStandardOptions(args: readonly string[], program: NetworkProgram | undefined): readonly string[] {
  return program?.oneDash ? args.map((word) => (/^-\w/.test(word) ? `-${word.toLowerCase()}` : word)) : args;
}

function compile(spec: NetworkProgramSpec): NetworkProgram {
  const { valued = "", attached = "", via = "", indirect = "", subcommands, ...rest } = spec;
  return {
    ...rest,
    valued: setOf(`${valued} ${via} ${indirect}`),
    attached: setOf(attached),
    via: setOf(via),
    indirect: setOf(indirect),
    subcommands: subcommands === undefined ? undefined : setOf(subcommands),
  };
}
