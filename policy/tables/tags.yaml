# The controlled vocabulary for a document's `tags`, written `facet/value`.
# A tag is active unless its `status` is deprecated (a warning) or archived (an error); `successor` names
# its replacement. `exclusive: false` lets a document carry the tag beside another of the same facet.
intake/bug: {description: Something does not work as promised, exclusive: false}
intake/feature: {description: A request for new behaviour, exclusive: false}
intake/incident: {description: A fault in production, exclusive: false}
intake/research: {description: An open question, exclusive: false}
intake/security: {description: A weakness or a threat, exclusive: false}
intake/user-signal: {description: Feedback from a user, exclusive: false}
lifecycle/draft: {description: Still being written}
lifecycle/review: {description: Waiting for reviewers}
lifecycle/approved: {description: Agreed and in force}
lifecycle/superseded: {description: Replaced by a later document}
lifecycle/archived: {description: Kept for the record only}
priority/p0: {description: Drop everything else}
priority/p1: {description: Do next}
priority/p2: {description: Planned}
priority/p3: {description: When time allows}
signal/weak: {description: One source or an anecdote}
signal/moderate: {description: Several sources that agree}
signal/strong: {description: Measured or reproduced}
signal/high-customer-interest: {description: Many customers have asked, exclusive: false}
reversibility/reversible: {description: Cheap to undo}
reversibility/costly: {description: Can be undone at a price}
reversibility/irreversible: {description: Cannot be undone}
