# NASA's documentation page before Standard Form 298, from 1986 on called Form 1626.
name: nasa-1626
match:
  page: form
  caption: [NASA Form 1626, Suggested by Author(s), National Aeronautics and Space Administration]
  share: 0.35
fields:
  title: {label: 4. Title and Subtitle, dc: title, required: true}
  authors: {label: [7. Author(s), 7. Authors], type: names, dc: creator}
  date: {label: 5. Report Date, type: date, dc: date}
  report_number: {label: [1. Report No., 1. Report Number], dc: identifier}
  performing_report_number:
    label: [8. Performing Organization Report No., 8. Performing Organization Report Number]
    dc: identifier
  publisher: {label: &performer 9. Performing Organization Name and Address, dc: publisher}
  sponsor: {label: &sponsor 12. Sponsoring Agency Name and Address, dc: contributor}
  type: {label: &kind 13. Type of Report and Period Covered, dc: type}
  period: {label: *kind, dc: coverage}
  abstract: {label: 16. Abstract, dc: description}
  subjects: {label: [17. Key Words (Suggested by Author(s)), 17. Key Words (Selected by Author(s))], dc: subject}
  rights: {label: 18. Distribution Statement, dc: rights}
  performing_organization: {label: *performer}
  performing_organization_code: {label: 6. Performing Organization Code}
  sponsoring_agency: {label: *sponsor}
  sponsoring_agency_code: {label: 14. Sponsoring Agency Code}
  accession_number: {label: 2. Government Accession No.}
  catalog_number: {label: 3. Recipient's Catalog No.}
  work_unit_number: {label: 10. Work Unit No.}
  contract_number: {label: 11. Contract or Grant No.}
  supplementary_notes: {label: 15. Supplementary Notes}
  report_classification: {label: [19. Security Classif. (of this report), 19. Security Classification (of this report)]}
  page_classification: {label: [20. Security Classif. (of this page), 20. Security Classification (of this page)]}
  number_of_pages: {label: [21. No. of Pages, 21. Number of Pages]}
  price: {label: 22. Price}
ends:
  - NASA Form 1626 OCT 86
  - For sale by the National Technical Information Service
  - For sale by the Clearinghouse for Federal Scientific and Technical Information
