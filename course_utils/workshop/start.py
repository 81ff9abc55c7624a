"""`next-batch start`: give the student their own copy of the lessons, and open the first."""

import os
from pathlib import Path

from course_utils.lessons import lesson_paths
from course_utils.workshop.copies import clear_outputs, course_files, require_folder, write_whole


def start(folder: Path, launch: bool) -> int:
    require_folder(folder)
    files = course_files(clear_outputs)
    missing = [name for name in files if not os.path.lexists(folder / name)]
    for name in missing:
        write_whole(folder / name, files[name])
    kept = len(files) - len(missing)
    print(f"Your lessons are in {folder.resolve()}")
    print(f"Files copied: {len(missing)}. Already there, and left as they were: {kept}.")
    if launch:
        print("Opening JupyterLab. Keep this window open; press Ctrl+C twice to stop.", flush=True)
        open_jupyterlab(folder.resolve(), lesson_paths()[0].name)
    return 0


def open_jupyterlab(folder: Path, lesson: str) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and --no-launch does without it

    LabApp.launch_instance(
        argv=[
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{lesson}",
            # No pop-ups about Jupyter's news and updates in the middle of a lesson.
            f"--LabApp.app_settings_dir={Path(__file__).parent / 'lab_settings'}",
            # In a container, root is often the only user there is.
            "--allow-root",
        ]
    )
