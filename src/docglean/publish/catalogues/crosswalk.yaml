# Where each value goes in the catalogue formats. To change a term or add one, give just that term and those keys in
# crosswalk.yaml in the collection, or in the file that --crosswalk names.
#
#   from    Fields, Dublin Core elements as dc:NAME, or record:page for the address of the record's page. The first
#           that has a value counts; [] turns the term off.
#   take    first, rest or all of the values.
#   only    isbn, issn, doi or licence-link: just those in the values, in their usual form. report-number: the values
#           that hold none of the first three.
#   unless  Terms whose values are not given again.
#   value   A constant, for the records in which `from` finds nothing.
#   marc    The tag, the indicators with # for a blank, the value's subfield, then any constant subfields.
#
# An empty target leaves the term out of that format.
# Whose record numbers 001 holds: give your library's MARC organization code.
control: {value: docglean, marc: "003"}
title: {from: [dc:title, title], take: first, dc: title, marc: "245 00 $a", dspace: title, bibtex: title, ris: TI}
alternative: {from: [dc:title], take: rest, dc: title, marc: "246 3# $a", dspace: title.alternative, ris: TT}
author:
  from: [dc:creator, authors, author]
  dc: creator
  marc: "700 1# $a $e author"
  dspace: contributor.author
  bibtex: author
  ris: AU
advisor:
  from: [advisor, advisors]
  dc: contributor
  marc: "700 1# $a $e degree supervisor"
  dspace: contributor.advisor
  ris: A3
sponsor: {from: [sponsor], dc: contributor, marc: "536 ## $a", dspace: description.sponsorship}
contributor:
  from: [dc:contributor]
  unless: [advisor, sponsor]
  dc: contributor
  marc: "720 ## $a"
  dspace: contributor.other
edition: {from: [edition], take: first, marc: "250 ## $a", bibtex: edition, ris: ET}
place: {from: [publication_place], take: first, marc: "264 #1 $a", bibtex: address, ris: CY}
publisher: {from: [dc:publisher], dc: publisher, marc: "264 #1 $b", dspace: publisher, bibtex: publisher, ris: PB}
date: {from: [dc:date, date], take: first, dc: date, marc: "264 #1 $c", dspace: date.issued, bibtex: year, ris: PY}
identifier: {from: [dc:identifier], dc: identifier}
# DSpace's default registry has no field for report numbers.
number: {from: [dc:identifier], only: report-number, marc: "088 ## $a", dspace: identifier.other, bibtex: number, ris: SN}
isbn: {from: [dc:identifier, isbn], only: isbn, marc: "020 ## $a", dspace: identifier.isbn, bibtex: isbn, ris: SN}
issn: {from: [dc:identifier, issn], only: issn, marc: "022 ## $a", dspace: identifier.issn, bibtex: issn, ris: SN}
doi: {from: [dc:identifier, doi], only: doi, take: first, marc: "024 7# $a $2 doi", dspace: identifier.doi, bibtex: doi, ris: DO}
contract: {from: [contract_number], marc: "536 ## $b"}
grant: {from: [grant_number], marc: "536 ## $c"}
degree: {from: [degree], take: first, marc: "502 ## $b", bibtex: type, ris: M3}
abstract:
  from: [dc:description, abstract]
  dc: description
  marc: "520 3# $a"
  dspace: description.abstract
  bibtex: abstract
  ris: AB
subject: {from: [dc:subject, keywords], dc: subject, marc: "653 ## $a", dspace: subject, bibtex: keywords, ris: KW}
type: {from: [dc:type], value: Text, dc: type, marc: "655 #4 $a", dspace: type}
coverage: {from: [dc:coverage], dc: coverage, marc: "513 ## $b", dspace: coverage.temporal}
extent: {from: [dc:format], dc: format, marc: "300 ## $a", dspace: format.extent}
language: {from: [dc:language], dc: language, marc: "546 ## $a", dspace: language.iso, bibtex: language, ris: LA}
series: {from: [series], dc: relation, marc: "490 0# $a", dspace: relation.ispartofseries, bibtex: series, ris: T2}
relation: {from: [dc:relation], unless: [series], dc: relation, marc: "787 0# $n", dspace: relation}
source: {from: [dc:source], dc: source, marc: "786 0# $n"}
rights: {from: [dc:rights], dc: rights, marc: "540 ## $a", dspace: rights}
licence: {from: [dc:rights], only: licence-link, take: first, marc: "540 ## $u", dspace: rights.uri}
link: {from: ["record:page"], dc: identifier, marc: "856 40 $u", bibtex: url, ris: UR}
