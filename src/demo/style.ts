export const style = `
* { box-sizing: border-box }
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: #1d2b2a; background: #f3f6f4 }
a { color: #0b6b5d }
header { display: flex; flex-wrap: wrap; gap: 8px 32px; align-items: center; padding: 14px 32px; background: #10403a }
header a { color: #cfe6e0; text-decoration: none }
header a:hover, header a[aria-current] { color: #fff }
.brand { display: flex; gap: 10px; align-items: center; margin-right: auto; font: 600 19px Georgia, serif; color: #fff }
nav { display: flex; flex-wrap: wrap; gap: 4px 24px }
main { max-width: 800px; margin: 0 auto; padding: 28px 24px 48px }
h1 { margin: 0 0 4px; font: 600 30px/1.2 Georgia, serif }
h2 { margin: 0; font-size: 16px }
.lead { margin: 0 0 20px; color: #566865 }
.card { margin-bottom: 12px; background: #fff; border: 1px solid #d8e2de; border-radius: 12px; overflow: hidden }
.padded { padding: 20px }
.narrow { max-width: 420px }
.tiles { display: grid; gap: 12px; grid-template-columns: repeat(auto-fit, minmax(210px, 1fr)) }
.tiles p { margin: 6px 0 0; color: #566865 }
.fields { display: grid; gap: 14px 20px; grid-template-columns: repeat(auto-fit, minmax(260px, 1fr)); padding: 0 20px 20px }
.fields[hidden] { display: none }
.stack { display: grid; gap: 14px }
label { display: block; margin-bottom: 4px; font-size: 13px; font-weight: 600 }
input, select, textarea { width: 100%; padding: 9px 11px; font: inherit; color: inherit; background: #fff;
  border: 1px solid #b4c4bf; border-radius: 8px; resize: vertical }
:focus-visible { outline: 2px solid #12907c; outline-offset: 1px }
[aria-invalid="true"] { border-color: #b3261e }
button { padding: 10px 22px; font: inherit; font-weight: 600; color: #fff; background: #0b6b5d; border: 0;
  border-radius: 8px; cursor: pointer }
h2 button { display: flex; justify-content: space-between; align-items: center; width: 100%; padding: 15px 20px;
  color: inherit; background: none; outline-offset: -3px }
h2 button::after { content: ""; width: 8px; height: 8px; border: solid #566865; border-width: 0 2px 2px 0; rotate: 45deg }
h2 button[aria-expanded="true"]::after { rotate: 225deg }
.problem { margin: 4px 0 0; font-size: 13px; color: #b3261e }
table { width: 100%; border-collapse: collapse }
th, td { padding: 9px 20px; text-align: left; border-bottom: 1px solid #e7eeeb }
th { font-size: 13px; color: #566865; background: #f9fbfa }
.number { text-align: right; font-variant-numeric: tabular-nums }
.pager { justify-content: flex-end }
`;
