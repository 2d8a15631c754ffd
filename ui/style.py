"""The little that `config.toml` cannot set."""

STYLE = """<style>
/* Room for the verdict, the errors and three charts on a laptop's first screen. */
[data-testid="stMainBlockContainer"] { padding: 3.6rem 1.5rem 3rem; }
[data-testid="stSidebarHeader"] { height: 2.2rem; margin-bottom: 0; }
[data-testid="stSidebarUserContent"] [data-testid="stVerticalBlock"] { gap: 0.55rem; }
/* The bar of long work floats, so that the page does not jump when it appears. */
.st-key-progress {
  position: fixed; bottom: 1rem; right: 1.5rem; width: min(22rem, 85vw) !important; z-index: 999;
  padding: 0.6rem 1rem; border-radius: 0.5rem; backdrop-filter: blur(12px);
  background: rgba(128, 128, 128, 0.2);
}
/* The slider inside the descent chart goes on top, at a size that can be dragged. */
.st-key-watch { overflow-x: auto; }
.st-key-watch [data-testid="stVegaLiteChart"]:has(form) { display: flex; flex-direction: column-reverse; }
.st-key-watch .vega-bind label { display: flex; gap: 0.8rem; margin-bottom: 0.6rem; }
.st-key-watch .vega-bind input { width: min(40rem, 55vw); accent-color: #C0509C; }
</style>"""
