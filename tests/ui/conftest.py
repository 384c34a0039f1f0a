from toy_store import idle_queue, toy, trained_home  # noqa: F401
