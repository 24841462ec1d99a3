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
  degree:
    start: {pattern: '(?i)\b(doctor|master|bachelor)s?( of|$)', not: {any: [{role: title}, {pattern: '^\W*(Doctor|Master|Bachelor).*\b(19|20)\d\d\b'}]}}
    lines: 2
    pattern: '(?i)(?:doctor|master|bachelor)s? of (?:(?:applied|fine|public|business|city|landscape|urban|regional|civil|liberal|musical|social|natural) )?\pL+'
  institution:
    start:
      pattern: '(?i)universit|institute of|polytechnic|hochschule|école'
      not: {any: [{role: title}, {pattern: '^\W*([A-Z][a-z]{0,3}\. ?){2}|^\W*(BS|BA|MS|MA|BSc|MSc|Diplom\w*|Bachelor.*,|Master.*,)\W'}, {text: [Microfilms]}]}
    lines: 1
    pattern: '(?i)^(?:.*\b(?:at|to|of the|in the|from) )?(?:the )?((?:[\pL&.-]+ ){0,5}?(?:universit|institute of|polytechnic|hochschule|école)[\pL&. -]*?(?:, \pL+ ?\pL*)??)(?: in partial.*|,? \d{4}.*|[,.].*| in)?$'
    dc: publisher
  programme:
    start:
      pattern: '(?i)\b(department|dept\.?|school|program(me)?|major( subject)?|subject|field)( of| in|:) \pL|\b(science|arts|philosophy) in \pL'
      not: {any: [{role: title}, {pattern: '(?i)graduate (school|stud)|in partial'}]}
    pattern: '(?i)(?:(?:department|dept\.?|school|program(?:me)?|major(?: subject)?|subject|field)(?: of| in|:)|(?:science|arts|philosophy) in) (?:the (?:department|school|subject) of )?([\pL& -]+?)(?:,.*| on .*| of the.*| at .*|\W*\d.*|\.)?$'
    dc: subject
  advisor: {start: {role: advisor}, take: all, most: 3, type: names, dc: contributor}
