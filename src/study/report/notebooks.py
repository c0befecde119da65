"""Executes a percent script as a notebook, and renders it as HTML."""

from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from traitlets.config import Config


def run_notebook(script_path: Path, notebook_path: Path, html_path: Path) -> None:
    """Execute the script at `script_path`, and write the result as a notebook and as HTML."""
    notebook = jupytext.read(script_path)
    # The default cell IDs are random, and would change the file at every run.
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"
    # The kernel uses sockets in a private directory, since any user can connect to a local port.
    with TemporaryDirectory() as socket_directory:
        config = Config({"KernelManager": {"transport": "ipc", "ip": f"{socket_directory}/kernel"}})
        client = NotebookClient(notebook, record_timing=False, config=config)
        client.execute(cwd=str(script_path.parent))
    jupytext.write(notebook, notebook_path)
    html, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": script_path.stem}})
    html_path.write_text(html, "utf-8")
