import { listOf, tableByName } from "../words.js";
import type { Valued } from "./options.js";

/** How a program that runs another reads its arguments. */
export interface Wrapper {
  /** It runs a command only after one of these words, or pairs of words. */
  readonly subcommands?: readonly string[];
  readonly valued?: Valued;
  /** Options whose value is a command line. */
  readonly script?: readonly string[];
  /** Options with which it runs nothing. */
  readonly inert?: readonly string[];
  /** How many operands come before the command, such as a host or a duration. */
  readonly operands?: number;
  /** It joins the command's words with spaces and hands them to a shell. */
  readonly joins?: true;
  /** Without a command, it starts a shell that reads standard input. */
  readonly opensShell?: true;
  /** It adds operands from standard input. */
  readonly feeds?: true;
  /** It adds operands of its own finding. */
  readonly appends?: true;
  /** The command runs in the calling shell, so its `cd` lasts. */
  readonly sharesShell?: true;
  /** The command sees another machine's files or a container's, or is typed into a terminal that may. */
  readonly remote?: true;
  /** The command runs in a folder that the line does not name. */
  readonly moves?: true;
  /** It changes who runs the command, where, or on what. An exception for the bare command must not cover it. */
  readonly shown?: true;
}

const CONTAINER_SWITCHES = listOf(`-i -t -d -T -P -q --rm --init --privileged --interactive --tty --detach --read-only
  --no-deps --no-TTY --build --service-ports --quiet --stdin --remove-orphans`);
const CONTAINER: Wrapper = {
  subcommands: ["exec", "run"],
  valued: (name) => !CONTAINER_SWITCHES.includes(name),
  operands: 1,
  shown: true,
  remote: true,
};
const SUDO: Wrapper = {
  valued: listOf("-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --chdir --chroot --role --type"),
  inert: ["-l", "-e", "-v", "--list", "--edit"],
  opensShell: true,
  shown: true,
};
const SU: Wrapper = {
  valued: listOf("-s -g -G -u -w --shell --group --user"),
  script: ["-c", "--command"],
  operands: 1,
  opensShell: true,
  shown: true,
  moves: true,
};
const NPX: Wrapper = { valued: listOf("-p --package -w --workspace --prefix"), script: ["-c", "--call"] };
const PROJECT_RUNNER: Wrapper = {
  subcommands: ["run", "exec", "dlx"],
  valued: listOf("-n -p --name --prefix --with --python --project --package --directory --extra --group --env-file"),
};

const TABLE: Readonly<Record<string, Wrapper>> = {
  "sudo doas pkexec run0 gsudo": SUDO,
  su: SU,
  runuser: { ...SU, operands: 0 },
  chroot: { operands: 1, opensShell: true, shown: true, remote: true },
  "gosu su-exec": { operands: 1, opensShell: true, shown: true },
  "nsenter unshare systemd-run": { valued: listOf("-t --target --unit --uid"), shown: true, remote: true },
  "nohup setsid busybox toybox caffeinate fakeroot unbuffer noglob chronic cross-env shx winpty": {},
  "command builtin": { inert: ["-v", "-V"], sharesShell: true },
  eval: { joins: true, sharesShell: true },
  trap: { joins: true, moves: true },
  exec: { valued: ["-a"] },
  env: { valued: listOf("-u -C -P --unset --chdir"), script: ["-S", "--split-string"] },
  time: { valued: listOf("-f -o --format --output") },
  "nice ionice": { valued: listOf("-n -c --adjustment --class") },
  "timeout gtimeout": { valued: listOf("-s -k --signal --kill-after"), operands: 1 },
  "taskset chrt": { operands: 1 },
  stdbuf: { valued: listOf("-i -o -e") },
  "strace ltrace": { valued: listOf("-o -e -p -s -u") },
  "xvfb-run": { valued: listOf("-n -s -e -f") },
  flock: { valued: listOf("-w -E --timeout"), script: ["-c", "--command"], operands: 1 },
  script: { script: ["-c", "--command"], operands: 1 },
  watch: { valued: ["-n", "--interval"], joins: true },
  "at batch": { valued: ["-f", "-q"], operands: 4, opensShell: true },
  "xargs gxargs": {
    valued: listOf("-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars"),
    feeds: true,
    shown: true,
  },
  parallel: { valued: listOf("-a -d -I -j -L -n -N -P -S --jobs --colsep"), joins: true, feeds: true, shown: true },
  "ssh autossh": {
    valued: listOf("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"),
    operands: 1,
    joins: true,
    opensShell: true,
    shown: true,
    remote: true,
  },
  sshpass: { valued: listOf("-p -f -d -P") },
  "vagrant gcloud": {
    subcommands: ["ssh"],
    valued: ["--zone"],
    script: ["-c", "--command"],
    operands: 1,
    shown: true,
    remote: true,
  },
  adb: { subcommands: ["shell"], joins: true, shown: true, remote: true },
  wsl: { valued: listOf("-d -u --distribution --user --cd"), shown: true, remote: true },
  "docker docker-compose podman nerdctl kubectl oc lxc incus": CONTAINER,
  "npx bunx pnpx": NPX,
  uvx: { valued: listOf("-p --python --from --with") },
  "uv poetry pipenv pdm conda mamba micromamba bundle pipx hatch rye pixi devbox": PROJECT_RUNNER,
  npm: { ...NPX, subcommands: ["exec", "x"] },
  pnpm: { ...PROJECT_RUNNER, subcommands: ["exec", "dlx"], script: ["-c", "--shell-mode"] },
  "yarn composer asdf rbenv pyenv": { ...PROJECT_RUNNER, subcommands: ["exec", "dlx"] },
  "corepack spring": {},
  "dotenv env-cmd": { valued: listOf("-e -f -v --file"), shown: true },
  "dotenvx doppler infisical op railway": {
    subcommands: ["run"],
    valued: listOf("-c -e -f -p -s --config --env --env-file --environment --path --project --service"),
    script: ["--command"],
    shown: true,
  },
  "aws-vault direnv": { subcommands: ["exec"], valued: listOf("-d --duration --region"), operands: 1, shown: true },
  "heroku ddev": {
    subcommands: ["run", "exec"],
    valued: listOf("-a -e -r -s --app --env --remote --service --size"),
    joins: true,
    shown: true,
    remote: true,
  },
  "fly flyctl": {
    subcommands: ["ssh console"],
    valued: listOf("-a -r -u --app --machine --region --user"),
    script: ["-C", "--command"],
    shown: true,
    remote: true,
  },
  "fd fdfind": { subcommands: ["-x", "-X", "--exec", "--exec-batch"], shown: true, appends: true },
  tmux: {
    subcommands: listOf("send-keys new new-session new-window"),
    valued: listOf("-t -s -n -c"),
    joins: true,
    shown: true,
    remote: true,
  },
  screen: { valued: ["-S", "-c"] },
  git: { subcommands: ["submodule foreach"], joins: true, shown: true, moves: true },
  "nix-shell": { valued: ["-p"], script: ["--run", "--command"] },
};

export const wrapperProgram = tableByName(TABLE, (wrapper) => wrapper);
