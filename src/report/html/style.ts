export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --inset: #f3f3ef; --line: #e3e3dd; --text: #1b1d21; --muted: #63676f;
  --allowed: #1f7a5a; --bar: #8fc4b1; --warned: #9a6200; --warned-bar: #e9a825; --blocked: #c5302b; --error: #7351c4;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111316; --card: #1a1d22; --inset: #23272e; --line: #2c3038; --text: #e8e9ec; --muted: #9aa0ab;
    --allowed: #5cc9a1; --bar: #35705c; --warned: #f0b847; --warned-bar: #f0b847; --blocked: #ff7b72; --error: #b49cf5;
  }
}
.allowed, .intact { --tone: var(--allowed); }
.warned, .unchained { --tone: var(--warned); }
.blocked, .broken { --tone: var(--blocked); }
.error { --tone: var(--error); }

* { box-sizing: border-box; min-width: 0; }
body { max-width: 1180px; margin: auto; padding: 36px 24px 64px; background: var(--page); color: var(--text);
  font: 14px/1.5 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
main { display: grid; gap: 16px; }
h1, h2, p, dl, dd, ul { margin: 0; padding: 0; }
h1 { font-size: 28px; line-height: 1.25; letter-spacing: -.02em; }
h2 { margin-bottom: 14px; font-size: 15px; }
small { margin-left: 6px; color: var(--muted); font-size: 12.5px; font-weight: 400; }
code, .mono { font: 12.5px/1.6 ui-monospace, "SF Mono", "Cascadia Mono", "DejaVu Sans Mono", monospace; }
.muted, dt { color: var(--muted); }
.label { color: var(--tone, var(--muted)); font-size: 11px; font-weight: 650; letter-spacing: .07em; text-transform: uppercase; }
.card { padding: 18px 20px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.badge { justify-self: start; padding: 1px 9px; border-radius: 99px; color: var(--tone); font-size: 12px; font-weight: 600;
  background: color-mix(in srgb, var(--tone) 12%, transparent); white-space: nowrap; }
:focus-visible, label:has(:focus-visible) { outline: 2px solid var(--error); outline-offset: 1px; }

header { display: flex; flex-wrap: wrap; gap: 16px 32px; align-items: end; justify-content: space-between; margin-bottom: 22px; }
.chain { max-width: 560px; padding: 10px 16px; border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent);
  border-radius: 12px; background: color-mix(in srgb, var(--tone) 8%, var(--card)); }
.chain strong { margin-right: 4px; color: var(--tone); }
.chain .muted { font-size: 13px; }
footer { margin-top: 20px; font-size: 12.5px; }

.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 16px; }
.figures .card { padding: 14px 20px; }
.figures b { display: block; font-size: 30px; line-height: 1.25; letter-spacing: -.02em; }

.timeline { display: block; width: 100%; height: 160px; }
.timeline rect { fill: var(--tone); }
.timeline .allowed { fill: var(--bar); }
.timeline .warned { fill: var(--warned-bar); }
.timeline .slot { fill: transparent; }
.timeline svg:hover .slot { fill: var(--inset); }
.timeline line { stroke: var(--line); }
.timeline text { fill: var(--muted); font-size: 11.5px; }

.leak { display: grid; grid-template-columns: 1fr 44px 1fr; align-items: center; margin-top: 10px; }
.leak > div { align-self: stretch; padding: 10px 14px; border-radius: 8px; background: var(--inset); }
.leak > div:last-child { background: color-mix(in srgb, var(--tone) 9%, transparent); }
.leak > span { color: var(--muted); font-size: 20px; text-align: center; }
.leak .muted, .block .muted { font-size: 12.5px; }

.block { display: grid; grid-template-columns: 190px 1fr; gap: 4px 16px; padding: 12px 0; border-top: 1px solid var(--line); }
.block:last-child { padding-bottom: 0; }
.block .allow { display: block; margin-top: 6px; padding: 5px 10px; border-radius: 6px; background: var(--inset);
  color: var(--muted); font-size: 11.5px; user-select: all; }
.finding { color: var(--tone); }
.earlier > summary { padding-top: 10px; color: var(--muted); cursor: pointer; }

.lists { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr)); gap: 16px; }
.lists li { position: relative; display: flex; gap: 12px; justify-content: space-between; margin-top: 3px; padding: 3px 8px; }
.lists li > * { z-index: 1; }
.lists li > span { flex: none; }
.lists li small { display: block; margin: 0; }
.lists li > svg { position: absolute; z-index: 0; inset: 0; width: 100%; height: 100%; fill: var(--inset); }
.lists ul { max-height: 290px; overflow-y: auto; }

form { display: flex; flex-wrap: wrap; gap: 10px; margin-bottom: 12px; }
[type=search], button { padding: 7px 12px; border: 1px solid var(--line); border-radius: 8px; background: none; color: inherit; font: inherit; }
[type=search] { flex: 1 1 260px; }
fieldset { display: flex; margin: 0; padding: 3px; border: 0; border-radius: 8px; background: var(--inset); }
label { padding: 4px 10px; border-radius: 6px; color: var(--muted); white-space: nowrap; cursor: pointer; }
label:has(:checked) { background: var(--card); color: var(--text); box-shadow: 0 1px 2px #0002; }
[type=radio] { position: absolute; opacity: 0; }
.call { border-top: 1px solid var(--line); }
.call summary { display: grid; grid-template-columns: 150px 74px 190px 1fr 180px; gap: 12px; align-items: center; padding: 6px 8px;
  font-size: 13px; cursor: pointer; }
.call summary > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.call summary:hover, .call[open] { background: var(--inset); }
.call dl { display: grid; grid-template-columns: 150px 1fr; gap: 2px 12px; padding: 4px 8px 12px; font-size: 13px; }
.more { display: flex; align-items: center; justify-content: space-between; margin-top: 12px; color: var(--muted); }
button { cursor: pointer; }

@media (max-width: 800px) {
  body { padding: 20px 12px; }
  .leak, .block, .call dl { grid-template-columns: 1fr; }
  .leak > span { justify-self: center; rotate: 90deg; }
  .call summary { grid-template-columns: 1fr 1fr; gap: 2px 12px; }
  .timeline text:nth-of-type(even) { display: none; }
}
`;
