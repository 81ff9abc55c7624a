import sys

from course_utils.workshop.cli import main

sys.exit(main())
