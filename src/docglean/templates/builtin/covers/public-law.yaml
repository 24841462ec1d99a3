# A public or private law of the United States: its cover, or the first page of a slip law that has none.
name: public-law
match:
  page: cover
  caption: [Public Law, Private Law]
  lines:
    - {pattern: '^P(UBLIC|RIVATE) LAW \d+[–-]\d+ ?[—–-] ?[A-Z]+\.? \d+, \d{4}', place: top-third}
fields:
  report_number: {start: {begins: [Public Law, Private Law]}, pattern: '(?i)p\w+ law \d+[–-]\d+', dc: identifier}
  date: {start: {begins: [Public Law, Private Law], pattern: '\d{4}'}, pattern: '[A-Z]+\.? \d+, \d{4}', type: date, dc: date}
  title:
    start:
      any:
        - {after: date, case: upper, largest: page, not: {any: [{text: [STAT.], max_words: 3}, {below: {equals: [An Act, Joint Resolution]}}]}, min_top: 0.25}
        - {below: {equals: [An Act, Joint Resolution]}, pattern: '^(To|[A-Z]\w+ing) '}
    stop: {any: [{gap: 1}, {begins: [Be it enacted, Resolved by]}]}
    dc: title
    required: true
  authors: {most: 0, dc: creator}
  congress: {start: {pattern: '^\d+\w+ Congress$'}}
  type: {start: {equals: [An Act, Joint Resolution]}, dc: type}
  bill_number: {start: {pattern: '\[(H\.|S\.)[\w. ]*\d+\]'}, pattern: '\[([HS]\.[\w. ]*\d+)\]', dc: relation}
