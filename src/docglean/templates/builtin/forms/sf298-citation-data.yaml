# The unnumbered sheet that the Defense Technical Information Center printed in place of Standard Form 298.
name: sf298-citation-data
match:
  page: form
  caption: [Form SF298 Citation Data, Classification of SF298]
fields:
  title: {label: Title and Subtitle, dc: title, required: true}
  authors: {label: [Authors, Author(s)], type: names, dc: creator}
  date: {label: 'Report Date ("DD MON YYYY")', type: date, dc: date}
  report_number: {label: [Performing Organization Number(s), Performing Organization Report Number], dc: identifier}
  sponsor_report_number:
    label: [Monitoring Agency Report Number(s), Sponsor/Monitor's Report Number(s)]
    dc: identifier
  publisher: {label: &performer Performing Organization Name(s) and Address(es), dc: publisher}
  sponsor: {label: &sponsor Sponsoring/Monitoring Agency Name(s) and Address(es), dc: contributor}
  type: {label: Report Type, dc: type}
  period: {label: ['Dates Covered (from... to) ("DD MON YYYY")', Dates Covered (from... to)], dc: coverage}
  abstract: {label: Abstract, dc: description}
  subjects: {label: Subject Terms, dc: subject}
  rights: {label: Distribution/Availability Statement, dc: rights}
  performing_organization: {label: *performer}
  sponsoring_agency: {label: *sponsor}
  sponsor_acronym: {label: [Monitoring Agency Acronym, Sponsor/Monitor's Acronym(s)]}
  contract_number: {label: [Contract or Grant Number, Contract Number]}
  grant_number: {label: Grant Number}
  program_element_number: {label: Program Element Number}
  project_number: {label: Project Number}
  task_number: {label: Task Number}
  work_unit_number: {label: Work Unit Number}
  supplementary_notes: {label: Supplementary Notes}
  report_classification: {label: [Document Classification, Report Classification]}
  abstract_classification: {label: Classification of Abstract}
  page_classification: {label: [Classification of SF298, Classification of this page]}
  limitation_of_abstract: {label: Limitation of Abstract}
  number_of_pages: {label: Number of Pages}
