# Standard Form 298, Report Documentation Page, in its revisions of 2-89, 8-98 and 5/2020.
# They number their boxes differently and fill the same columns.
name: sf298
match:
  page: form
  caption: [Report Documentation Page, Standard Form 298]
  share: 0.25
fields:
  title: {label: [4. Title and subtitle, 4. Title], dc: title, required: true}
  authors: {label: [6. Author(s), 6. Authors], type: names, dc: creator}
  date: {label: [1. Report date (DD-MM-YYYY), 2. Report date], type: date, dc: date}
  report_number: {label: 8. Performing organization report number, dc: identifier}
  sponsor_report_number:
    label:
      - 11. Sponsor/monitor's report number(s)
      - 11. Sponsoring/monitoring agency report number(s)
      - 10. Sponsoring/monitoring agency report number
    dc: identifier
  publisher: {label: &performer "7. Performing organization name(s) and address(es)", dc: publisher}
  sponsor: {label: &sponsor "9. Sponsoring/monitoring agency name(s) and address(es)", dc: contributor}
  type: {label: [2. Report type, 3. Report type and dates covered], dc: type}
  period: {label: [3. Dates covered (From - To), 3. Report type and dates covered], dc: coverage}
  abstract: {label: [14. Abstract, 13. Abstract (Maximum 200 words)], dc: description}
  subjects: {label: [15. Subject terms, 14. Subject terms], dc: subject}
  rights:
    label: [12. Distribution/availability statement, 12a. Distribution/availability statement]
    dc: rights
  performing_organization: {label: *performer}
  sponsoring_agency: {label: *sponsor}
  sponsor_acronym: {label: ["10. Sponsor/monitor's acronym(s)", "10. Sponsoring/monitoring agency acronym(s)"]}
  start_date: {label: Start date, type: date, dc: coverage}
  end_date: {label: End date, type: date, dc: coverage}
  agency_use_only: {label: 1. Agency use only (Leave blank)}
  funding_numbers: {label: 5. Funding numbers}
  contract_number: {label: 5a. Contract number}
  grant_number: {label: 5b. Grant number}
  program_element_number: {label: 5c. Program element number}
  project_number: {label: 5d. Project number}
  task_number: {label: 5e. Task number}
  work_unit_number: {label: 5f. Work unit number}
  distribution_code: {label: 12b. Distribution code}
  supplementary_notes: {label: [13. Supplementary notes, 11. Supplementary notes]}
  report_classification: {label: [a. Report, 17. Security classification of report]}
  abstract_classification: {label: [b. Abstract, 19. Security classification of abstract]}
  page_classification: {label: [c. This page, 18. Security classification of this page]}
  limitation_of_abstract: {label: [17. Limitation of abstract, 20. Limitation of abstract]}
  number_of_pages: {label: [18. Number of pages, 15. Number of pages]}
  price_code: {label: 16. Price code}
  responsible_person: {label: 19a. Name of responsible person}
  telephone: {label: [19b. Telephone number (Include area code), 19b. Phone number (Include area code)]}
ends:
  - "16. Security classification of:"
  - NSN 7540-01-280-5500
  - Standard Form 298 (Rev. 2-89)
  - Standard Form 298 (Rev. 8-98)
  - Standard Form 298 (Rev. 5/2020)
  - Prescribed by ANSI Std. Z39.18
