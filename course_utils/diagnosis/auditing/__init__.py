"""Look for the mistakes that raise no error."""

from .checklist import audit
from .findings import Finding, Findings

__all__ = ["Finding", "Findings", "audit"]
