# Document types. A document's type is its front matter `artifact`, else the first type whose `paths` match.
# Every heading in `sections` must be there and hold text. With `citations`, it must cite at least one source.
# `aliases` gives other headings that count as a section.
prd:
  description: What to build, for whom, and how success is measured
  paths: ["docs/prd/**/*.md", "docs/prds/**/*.md"]
  sections: [Problem, Goals and non-goals, Requirements, Acceptance criteria, Success metrics, Risks, References]
  aliases: {Goals and non-goals: [Goals], References: [Sources]}
  citations: true
prfaq:
  description: The launch announcement and its hard questions, written before the work
  sections: [Problem, Press release, External FAQ, Internal FAQ, References]
  aliases: {Problem: [Problem statement], References: [Evidence appendix]}
  citations: true
one-pager:
  description: A short proposal that asks for a decision
  sections: [Problem, Proposal, Why now, Success metrics, Cost, Asks]
  aliases: {Success metrics: [Success measure]}
strategy:
  description: The bets of a product or team, and what it will not do
  sections: [Vision, Bets, Non-bets, Metrics, Milestones, Risks, References]
  citations: true
customer-profile:
  description: What one customer needs, with the evidence
  sections: [Snapshot, Pain points, Open asks, References]
  aliases: {Pain points: [Active pain points], References: [Evidence links]}
  citations: true
backlog-proposal:
  description: Changes to the backlog that wait for approval
  sections: [Evidence, Proposed changes, Duplicates and conflicts, Approval request]
  aliases: {Evidence: [Source evidence], Duplicates and conflicts: [Duplicate and conflict check]}
  citations: true
adr:
  description: One architecture decision and what it costs
  paths: ["docs/adr/**/*.md", "docs/adrs/**/*.md"]
  sections: [Context, Decision, Rejected alternatives, Consequences, Reversibility]
  aliases: {Context: [Context and problem statement], Decision: [Decision outcome],
    Rejected alternatives: [Alternatives, Alternatives considered, Considered options]}
rfc:
  description: A design put up for comment
  paths: ["docs/rfc/**/*.md", "docs/rfcs/**/*.md"]
  sections: [Summary, Motivation, Goals and non-goals, Proposed design, Alternatives, Risks, Verification, Unresolved questions]
  aliases: {Alternatives: [Tradeoffs and alternatives, Alternatives considered], Unresolved questions: [Open questions]}
system-design:
  description: How a system is put together, and why
  sections: [Problem, Decision, Consequences]
research-brief:
  description: The answer to one question, with sources and doubts
  paths: ["docs/research/**/*.md"]
  sections: [Question, Method, Findings, Counter-evidence, Confidence, Recommendation, Sources]
  aliases: {Confidence: [Confidence summary], Sources: [References]}
  citations: true
evidence-brief:
  description: What was observed and how far it can be trusted
  sections: [Observations, Confidence, Recommendation, Sources]
  aliases: {Observations: [What we observed], Sources: [References]}
  citations: true
signal-brief:
  description: An early sign that is not yet evidence
  sections: [Signal, Evidence, Counter-signal, What would make this actionable]
  citations: true
runbook:
  description: What to do when one alert fires
  paths: ["docs/runbooks/**/*.md"]
  sections: [Trigger, Symptoms, Impact, Diagnosis, Remediation, Rollback, Escalation]
  aliases: {Trigger: [Alert trigger], Diagnosis: [Diagnostic steps]}
postmortem:
  description: What happened in an incident, why, and what changes
  paths: ["docs/postmortems/**/*.md", "docs/incidents/**/*.md"]
  sections: [Summary, Impact, Timeline, Root cause, Contributing factors, Action items]
memo:
  description: An argument that ends in a request for a decision
  sections: [Summary, Context, Argument, Recommendation, Risks, Decision requested]
  aliases: {Summary: [TL;DR], Risks: [Risks and tradeoffs]}
test-plan:
  description: What is tested, how, and when testing is done
  paths: ["docs/test-plans/**/*.md"]
  sections: [Scope, Strategy, Key scenarios, Entry and exit criteria]
  aliases: {Strategy: [Test strategy]}
threat-model:
  description: What can go wrong in a system, and what is done about it
  paths: ["docs/threat-models/**/*.md"]
  sections: [Summary, Assets, Trust boundaries, Threats, Mitigations]
security-review:
  description: The security findings on one change or system
  sections: [Summary, Findings, Remediation priority]
  aliases: {Summary: [Executive summary]}
  citations: true
compliance-memo:
  description: Obligations, the controls that meet them, and the gaps
  sections: [Summary, Scope, Obligations and controls, Remediation plan, Residual risk, References]
  citations: true
privacy-assessment:
  description: What personal data is processed, why, and at what risk
  sections: [Purpose, Data map, Necessity, Risks to individuals, Lawful basis, Retention and deletion, Decision]
