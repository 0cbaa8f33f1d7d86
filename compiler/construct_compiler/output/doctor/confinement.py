"""Proves the confinement with a write that every policy denies, and that would change nothing."""

from construct_compiler.base.diagnostics import Diagnostic, Severity
from construct_compiler.output.doctor.probe import CONFINED_RULE, PROBE_SESSION
from construct_compiler.source.config import Config
from construct_evaluator.bundle.format import BUNDLE_PATH
from construct_evaluator.confine.wrapping import confined, why_not_confined
from construct_evaluator.system.processes import ProcessError, run

_APPEND_NOTHING = ["sh", "-c", f": >> {BUNDLE_PATH}"]


def prove_confinement(root: str, config: Config) -> tuple[str, list[Diagnostic]]:
    """A summary and findings. That the machine cannot confine is a finding only if the config asks for it."""
    try:
        trial = run(confined(_APPEND_NOTHING, root, session=PROBE_SESSION), root)
        if trial.status and f"`{CONFINED_RULE}`".encode() in trial.errors:
            return "the kernel refused a test write", []
    except ProcessError:
        pass  # The next trial names the cause.
    reason = why_not_confined(root)
    if not reason:
        message = "the policy did not refuse a confined command's write to its bundle"
        return "", [Diagnostic("confinement-failed", message, help="run `construct sync`")]
    if not (config.confine or config.require_confinement):
        return f"not available, so scripts are only checked afterwards ({reason.rstrip('.')})", []
    severity: Severity = "error" if config.require_confinement else "warning"
    advice = "it needs Linux, bubblewrap and user namespaces"
    message = f"commands cannot be confined here: {reason.rstrip('.')}"
    return "", [Diagnostic("cannot-confine", message, help=advice, severity=severity)]
