"""JupyterHub for one class on one Linux server. classroom.md explains how to use it."""

c = get_config()  # noqa: F821

# Students log in with their accounts on the server, if they are in this group.
c.Authenticator.allowed_groups = {"students"}

# Reachable from this machine only: put HTTPS in front before passwords cross a network.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Each login copies any missing lessons into the student's home, and opens the first.
copy_lessons = "next-batch start my-course --no-launch"
c.Spawner.cmd = ["sh", "-c", f'{copy_lessons}; exec jupyterhub-singleuser "$@"', "sh"]
c.Spawner.default_url = "/lab/tree/my-course/00_start_here.ipynb"

# A whole class logs in during the same minute.
c.Spawner.http_timeout = 180
