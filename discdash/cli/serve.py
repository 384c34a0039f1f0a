"""Starting the dashboard's server."""

from discdash.files.paths import app_script


def serve(port: int | None = None, host: str | None = None) -> None:
    """Serve until interrupted. Other settings come from `.streamlit/config.toml` by the script."""
    from streamlit.web.cli import main as streamlit

    arguments = ["run", str(app_script())]
    if port is not None:
        arguments += ["--server.port", str(port)]
    if host is not None:
        arguments += ["--server.address", host]
    streamlit(arguments, prog_name="streamlit")
