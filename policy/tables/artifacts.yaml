# Document types. A document's type is its front matter `artifact`, else the first type whose `paths` match.
# Every heading in `sections` must be there and hold text. With `citations`, it must cite at least one source.
prd:
  description: What to build, for whom, and how success is measured
  paths: ["docs/prd/**/*.md", "docs/prds/**/*.md"]
  sections: [Problem, Goals and non-goals, Requirements, Acceptance criteria, Success metrics, Risks, References]
  citations: true
prfaq:
  description: The launch announcement and its hard questions, written before the work
  sections: [Problem, Press release, External FAQ, Internal FAQ, References]
  citations: true
one-pager:
  description: A short proposal that asks for a decision
  sections: [Problem, Proposal, Why now, Success metrics, Cost, Asks]
strategy:
  description: The bets of a product or team, and what it will not do
  sections: [Vision, Bets, Non-bets, Metrics, Milestones, Risks, References]
  citations: true
customer-profile:
  description: What one customer needs, with the evidence
  sections: [Snapshot, Pain points, Open asks, References]
  citations: true
backlog-proposal:
  description: Changes to the backlog that wait for approval
  sections: [Evidence, Proposed changes, Duplicates and conflicts, Approval request]
  citations: true
adr:
  description: One architecture decision and what it costs
  paths: ["docs/adr/**/*.md", "docs/adrs/**/*.md"]
  sections: [Context, Decision, Rejected alternatives, Consequences, Reversibility]
rfc:
  description: A design put up for comment
  paths: ["docs/rfc/**/*.md", "docs/rfcs/**/*.md"]
  sections: [Summary, Motivation, Goals and non-goals, Proposed design, Alternatives, Risks, Verification, Unresolved questions]
system-design:
  description: How a system is put together, and why
  sections: [Problem, Decision, Consequences]
research-brief:
  description: The answer to one question, with sources and doubts
  paths: ["docs/research/**/*.md"]
  sections: [Question, Method, Findings, Counter-evidence, Confidence, Recommendation, Sources]
  citations: true
evidence-brief:
  description: What was observed and how far it can be trusted
  sections: [Observations, Confidence, Recommendation, Sources]
  citations: true
signal-brief:
  description: An early sign that is not yet evidence
  sections: [Signal, Evidence, Counter-signal, What would make this actionable]
  citations: true
runbook:
  description: What to do when one alert fires
  paths: ["docs/runbooks/**/*.md"]
  sections: [Trigger, Symptoms, Impact, Diagnosis, Remediation, Rollback, Escalation]
postmortem:
  description: What happened in an incident, why, and what changes
  paths: ["docs/postmortems/**/*.md", "docs/incidents/**/*.md"]
  sections: [Summary, Impact, Timeline, Root cause, Contributing factors, Action items]
memo:
  description: An argument that ends in a request for a decision
  sections: [Summary, Context, Argument, Recommendation, Risks, Decision requested]
test-plan:
  description: What is tested, how, and when testing is done
  paths: ["docs/test-plans/**/*.md"]
  sections: [Scope, Strategy, Key scenarios, Entry and exit criteria]
threat-model:
  description: What can go wrong in a system, and what is done about it
  paths: ["docs/threat-models/**/*.md"]
  sections: [Summary, Assets, Trust boundaries, Threats, Mitigations]
security-review:
  description: The security findings on one change or system
  sections: [Summary, Findings, Remediation priority]
  citations: true
compliance-memo:
  description: Obligations, the controls that meet them, and the gaps
  sections: [Summary, Scope, Obligations and controls, Remediation plan, Residual risk, References]
  citations: true
privacy-assessment:
  description: What personal data is processed, why, and at what risk
  sections: [Purpose, Data map, Necessity, Risks to individuals, Lawful basis, Retention and deletion, Decision]
