"""Look for the mistakes that raise no error."""

from course_utils.diagnosis.auditing.checklist import audit
from course_utils.diagnosis.auditing.findings import Finding, Findings

__all__ = ["Finding", "Findings", "audit"]
