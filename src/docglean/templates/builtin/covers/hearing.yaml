# The title page of a hearing or markup of the United States Congress.
name: congressional-hearing
match:
  page: cover
  caption: [Printed for the use of]
  text: [Congress, Session]
  lines:
    - {pattern: '(?i)^(joint |field |oversight |legislative )*(hearings?|markups?|roundtable|briefing)$'}
    - {pattern: '(?i)^(before|of)( the| a)?$|^before (the|a) '}
fields:
  title:
    start: {max_top: 0.4, above: {pattern: '(?i)^(\w+ )?(hearings?|markups?|roundtable|briefing)$'}, case: upper, like: words, not: {pattern: '(?i)^\W*(s\. ?hrg|serial no|h\.a\.s\.c)'}}
    stop: {pattern: '(?i)^(joint |field |oversight |legislative )*(hearings?|markups?|roundtable|briefing)$'}
    dc: title
    required: true
  type: {start: {pattern: '(?i)^(\w+ )?(hearings?|markups?|roundtable|briefing)$'}, dc: type}
  authors: {most: 0, dc: creator}
  date: {start: {below: {pattern: '(?i)session$'}, pattern: '\d{4}', max_top: 0.75, not: {begins: [Washington, Serial]}}, type: date, dc: date}
  report_number:
    start: {pattern: '(?i)serial no|s\. ?hrg|h\.a\.s\.c'}
    pattern: '(?i)(?:serial no\.?|s\. ?hrg\.?|h\.a\.s\.c\. no\.?) ?[\w–-]+'
    take: all
    dc: identifier
  committee:
    start: {after: type, begins: [Committee on, Select Committee, Special Committee, Permanent Select Committee, Joint]}
    stop: {pattern: '(?i)house of rep|senate$|congress|^and the (sub)?committee'}
    lines: 4
    dc: publisher
  subcommittee:
    start: {after: type, begins: [Subcommittee]}
    stop: {pattern: '(?i)^of the$|^committee|house of rep|senate$'}
    lines: 4
    dc: contributor
  chamber: {start: {pattern: '(?i)^(u\.s\. )?house of representatives$|^united states senate$'}}
  congress: {start: {after: type, pattern: '(?i)^(one hundred|ninety|eighty|seventy).* congress$'}}
  session: {start: {pattern: '(?i)^(first|second) session$'}}
