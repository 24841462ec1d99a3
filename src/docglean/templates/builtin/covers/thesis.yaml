# The title page of a thesis. Its title, author and date come from the general cover model.
name: thesis
match:
  page: cover
  caption: [degree of, for the degree, thesis, dissertation, partial fulfil, zur Erlangung, pour obtenir]
  lines:
    - pattern: '(?i)\b((doctor|master|bachelor)s? (of|in)|ph\.? ?d|docteur|doktor|master.?s thesis)\b|the degrees? of'
      max_words: 16
    - pattern: '(?i)submitted|(thesis|dissertation) presented|presented (to|in|for|by)|fulfil|for the degree|^(an? )?(master.?s |doctoral |ph\.? ?d\.? )?(thesis|dissertation)|thesis$|erlangung|obtenir'
      not: {text: [based on]}
    # A title page, and no page of running text.
    - {line: -1, not: {below: {line: 48}}}
fields:
  type: {start: {pattern: '(?i)thesis|dissertation|thèse'}, pattern: '(?i)thesis|dissertation|thèse', dc: type}
  # Earlier degrees stand between the author's name and the words of submission, and mostly have a year.
  degree:
    start:
      pattern: '(?i)\b(doctor|master|bachelor)s?( of| in|$)|\bph\. ?d\b|\bd\. ?phil\b'
      not: {any: [{role: title}, {role: author}, {role: advisor}, {pattern: '^\W*(Doctor|Master|Bachelor).*\b(19|20)\d\d\b'}]}
    lines: 2
    pattern: '(?i)(?:doctor|master|bachelor)s? (?:of|in)\.? (?:(?:applied|fine|public|business|city|landscape|urban|regional|civil|liberal|musical|social|natural) )?\pL+|ph\. ?d\.?|d\. ?phil\.?'
  institution:
    start:
      pattern: '(?i)universit|institute|polytechnic|hochschule|école'
      not:
        any:
          - role: title
          - pattern: '^\W*([A-Z][a-z]{0,3}\. ?){2}|^\W*(BS|BA|MS|MA|BSc|MSc|Diplom\w*)\W|Microfilms'
          - {below: {role: author}, above: {pattern: '(?i)submitted|presented'}, not: {below: {pattern: '(?i)submitted|presented'}}}
    stop: {not: {any: [{previous: {pattern: '(?i) (of|and|institute|state)$'}}, {pattern: '(?i)^(of technology|and state)'}]}}
    lines: 3
    pattern: '(?i)^(?:.*\b(?:at|to|of|in|from|by|the) )?((?:[\pL&.’-]+ ){0,4}?(?:universit\pL+|institute|polytechnic|hochschule|école)[\pL&’ -]*?)(?: (?:in|for|on|to) .*|[,.(].*| \d.*)?$'
    dc: publisher
  programme:
    start:
      any:
        - pattern: '(?i)\b(department|dept\.?|school|program(me)?|major( subject)?|subject|field)( of| in|:) \pL{3}|\b(science|arts|philosophy) in \pL{3}'
        - {pattern: '(?i)^in \pL+( \pL+){0,4}$', previous: {within: degree}}
        - {max_words: 7, previous: {any: [{equals: [in, in the subject of]}, {pattern: '(?i)(department|school) of$'}, {equals: of, previous: {text: Department}}]}}
      not: {any: [{role: title}, {pattern: '(?i)graduate (school|stud|div|coll)|partial|universit|\b(the|department)\W*$'}]}
    stop: {not: {previous: {pattern: '(?i) and$'}}}
    lines: 2
    pattern: '(?i)^(?:.*(?:department|dept\.?|school|program(?:me)?|major(?: subject)?|subject|field)(?: of| in|:) |.*(?:science|arts|philosophy) in |in )?([\pL& -]+?)(?:[,;(].*| (?:on|of the|at|in) .*|\W*\d.*|\W+)?$'
    dc: subject
  advisor:
    start:
      any:
        - role: advisor
        - {like: name, pattern: '(?i), (co-?)?(chair|advis|supervis|major prof)', not: {text: [Department, Graduate]}}
    take: all
    most: 3
    type: names
    dc: contributor
