"""The logo, and the little that `config.toml` cannot set."""

_CURVE = (
    '<path d="M2 24C6 0 9 4 12 16S19 27 22 14 27 3 30 9" fill="none" stroke="#C0509C" '
    'stroke-width="3.5" stroke-linecap="round"/>'
)
_NAME = (
    '<text x="38" y="23" font-family="sans-serif" font-weight="bold" font-size="21" fill="#8E63D6">'
)
ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{_CURVE}</svg>'
LOGO = ICON.replace("0 0 32", "0 0 165").replace("</svg>", f"{_NAME}Overfit Lab</text></svg>")

STYLE = """<style>
/* Room for the verdict, the errors and three charts on a laptop's first screen. */
[data-testid="stMainBlockContainer"] { padding: 3.6rem 1.5rem 3rem; }
[data-testid="stSidebarHeader"] { height: 3rem; margin-bottom: 0; }
[data-testid="stSidebarUserContent"] [data-testid="stVerticalBlock"] { gap: 0.55rem; }
/* Users' text stands in code spans so that it stays literal; it need not look like code. */
[data-testid="stMarkdownContainer"] p code, [data-testid="stMarkdownContainer"] li code,
[data-testid="stCaptionContainer"] code {
  font: inherit; font-weight: 600; color: inherit; background: none; padding: 0;
}
/* The bar of long work floats, so that the page does not jump when it appears. */
.st-key-progress {
  position: fixed; bottom: 1rem; right: 1.5rem; width: min(22rem, 85vw) !important; z-index: 999;
  padding: 0.6rem 1rem; border-radius: 0.5rem; backdrop-filter: blur(12px);
  background: rgba(128, 128, 128, 0.2);
}
/* The slider inside the descent chart goes on top, at a size that can be dragged. */
.st-key-watch { overflow-x: auto; }
.st-key-watch [data-testid="stVegaLiteChart"]:has(form) {
  display: flex; flex-direction: column-reverse;
}
.st-key-watch .vega-bind label { display: flex; gap: 0.8rem; align-items: center; }
.st-key-watch .vega-bind label { flex-wrap: nowrap; white-space: nowrap; }
.st-key-watch .vega-bind-name { min-width: 0 !important; }
.st-key-watch .vega-bindings { margin-bottom: 0.8rem !important; }
.st-key-watch .vega-bind input {
  width: min(40rem, 40vw) !important; max-width: none !important; accent-color: #C0509C;
}
</style>"""
