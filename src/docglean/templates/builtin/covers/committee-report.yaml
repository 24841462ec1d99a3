# The first page of a committee or conference report of the United States Congress.
name: committee-report
match:
  page: cover
  caption: [to be printed]
  text: [Congress, Session]
  lines:
    - {pattern: '(?i)^\d+(st|nd|rd|d|th) congress', place: top-third}
    - {pattern: '(?i)\b(report|rept)\b', place: top-third}
fields:
  congress: {start: {pattern: '(?i)^\d+\w+ congress'}, pattern: '(?i)\d+\w+ congress'}
  session: {start: {pattern: '(?i)^\d\w+ session'}, pattern: '(?i)\d\w+ session'}
  chamber: {start: {text: [House of Representatives, Senate], place: top-third}, pattern: '(?i)house of representatives|senate'}
  report_number: {start: {pattern: '\d{2,3}[–-]\d+\W*$', place: top-third}, pattern: '\d{2,3}[–-]\d+', dc: identifier}
  part: {start: {pattern: '(?i)^part \w+$', place: top-third}}
  calendar_number: {start: {text: [Calendar No], place: top-third}, pattern: '\d+'}
  title:
    start: {below: {within: session}, gap: 1.5, case: upper}
    stop: {any: [{text: [to be printed]}, {pattern: '(?i)^\w+\.? \d+.*\d{4}\.?[—-]|^r ?e ?p ?o ?r ?t$'}, {gap: 2}]}
    dc: title
    required: true
  date:
    start: {pattern: '(?i)^[a-z]+\.? \d+.*\d{4}\.? ?[—–-]'}
    type: date
    dc: date
  authors: {most: 0, dc: creator}
  submitted_by: {start: {pattern: '^M(r|s|rs|iss)\.? .*, from the'}, pattern: '^(M.*?), from the', dc: contributor}
  committee:
    start: {any: [{pattern: '^M.*, from the (\w+ )*Committee on'}, {begins: [Committee on], case: upper}]}
    stop: {any: [{gap: 0.9}, {text: [United States Senate]}]}
    lines: 3
    pattern: '(?i)((?:select |special |permanent select |joint )?committee on .*?)(?:,? submitted.*)?,?$'
    dc: publisher
  type: {start: {after: title, equals: [Report, Conference Report, Adverse Report, Supplemental Report]}, dc: type}
  accompanies: {start: {begins: [To accompany]}, pattern: '(?i)to accompany ([^\]]+)', dc: relation}
