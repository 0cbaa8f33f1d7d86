"""The two forms of a problem: one that refuses a request, and one that a run keeps."""

from construct_compiler.diagnostics import Diagnostic, Failure
from construct_runtime.policy import Document


def refusal(code: str, message: str, advice: str | None = None) -> Failure:
    return Failure(Diagnostic(code, message, help=advice))


def problem(code: str, message: str, advice: str | None = None) -> Document:
    return {"code": code.upper().replace("-", "_"), "message": message, "remediation": advice}
