from evaluation.models.runs import Candidate, PlanVersion, Run

__all__ = ["Candidate", "PlanVersion", "Run"]
