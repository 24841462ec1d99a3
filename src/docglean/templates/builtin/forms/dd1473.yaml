# DD Form 1473, the forerunner of Standard Form 298, in its editions of 1965, 1973 and 1983 to 1986.
name: dd1473
match:
  page: form
  caption: [Report Documentation Page, Document Control Data - R&D, DD Form 1473]
  share: 0.2
fields:
  title:
    label: [11. Title (Include Security Classification), 4. Title (and Subtitle), 3. Report title]
    dc: title
    required: true
  authors:
    label:
      - 12. Personal author(s)
      - 7. Author(s)
      - "5. Author(s) (First name, middle initial, last name)"
      - "5. Author(s) (Last name, first name, initial)"
    type: names
    dc: creator
  date: {label: ["14. Date of report (Year, Month, Day)", 12. Report date, 6. Report date], type: date, dc: date}
  report_number:
    label:
      - 4. Performing organization report number(s)
      - 6. Performing org. report number
      - 9a. Originator's report number(s)
    dc: identifier
  sponsor_report_number:
    label:
      - 5. Monitoring organization report number(s)
      - 1. Report number
      - 9b. Other report no(s) (Any other numbers that may be assigned this report)
    dc: identifier
  publisher:
    label: &performer
      - 6a. Name of performing organization
      - 9. Performing organization name and address
      - 1. Originating activity (Corporate author)
    dc: publisher
  sponsor:
    label: &sponsor
      - 8a. Name of funding/sponsoring organization
      - 11. Controlling office name and address
      - 12. Sponsoring military activity
    dc: contributor
  type:
    label:
      - 13a. Type of report
      - 5. Type of report & period covered
      - 4. Descriptive notes (Type of report and inclusive dates)
    dc: type
  period:
    label:
      - 13b. Time covered
      - 5. Type of report & period covered
      - 4. Descriptive notes (Type of report and inclusive dates)
    dc: coverage
  abstract:
    label:
      - 19. Abstract (Continue on reverse if necessary and identify by block number)
      - 20. Abstract (Continue on reverse side if necessary and identify by block number)
      - 13. Abstract
    dc: description
  subjects:
    label:
      - 18. Subject terms (Continue on reverse if necessary and identify by block number)
      - 19. Key words (Continue on reverse side if necessary and identify by block number)
      - 14. Key words
    dc: subject
  rights:
    label:
      - 3. Distribution/availability of report
      - 16. Distribution statement (of this Report)
      - 10. Distribution statement
      - 10. Availability/limitation notices
    dc: rights
  performing_organization: {label: *performer}
  performing_office_symbol: {label: 6b. Office symbol (If applicable)}
  performing_address: {label: "6c. Address (City, State, and ZIP Code)"}
  monitoring_organization:
    label:
      - 7a. Name of monitoring organization
      - 14. Monitoring agency name & address (if different from Controlling Office)
  monitoring_address: {label: "7b. Address (City, State, and ZIP Code)"}
  sponsoring_agency: {label: *sponsor}
  sponsoring_office_symbol: {label: 8b. Office symbol (If applicable)}
  sponsoring_address: {label: "8c. Address (City, State, and ZIP Code)"}
  accession_number: {label: 2. Govt accession no.}
  catalog_number: {label: 3. Recipient's catalog number}
  contract_number:
    label: [9. Procurement instrument identification number, 8. Contract or grant number(s), 8a. Contract or grant no.]
  funding_numbers:
    label: [10. Source of funding numbers, "10. Program element, project, task area & work unit numbers"]
  program_element_number: {label: Program element no.}
  project_number: {label: [Project no., b. Project no.]}
  task_number: {label: Task no.}
  work_unit_number: {label: [Work unit accession no., Work unit no.]}
  number_of_pages: {label: [15. Page count, 13. Number of pages, 7a. Total no. of pages]}
  number_of_references: {label: 7b. No. of refs}
  supplementary_notes: {label: [16. Supplementary notation, 18. Supplementary notes, 11. Supplementary notes]}
  cosati_codes: {label: 17. COSATI codes, exclude: [Field, Group, Sub-group, Field Group Sub-group]}
  report_classification:
    label:
      - 1a. Report security classification
      - 15. Security class. (of this report)
      - 2a. Report security classification
  restrictive_markings: {label: 1b. Restrictive markings}
  classification_authority: {label: 2a. Security classification authority}
  declassification_schedule:
    label: [2b. Declassification/downgrading schedule, 15a. Declassification/downgrading schedule, 2b. Group]
  abstract_distribution:
    label:
      - 20. Distribution/availability of abstract
      - "17. Distribution statement (of the abstract entered in Block 20, if different from Report)"
  abstract_classification: {label: 21. Abstract security classification}
  responsible_person: {label: 22a. Name of responsible individual}
  telephone: {label: [22b. Telephone (Include Area Code), 22b. Telephone number (Include Area Code)]}
  responsible_office_symbol: {label: 22c. Office symbol}
exclude: [(Continues), (Continued), (Over)]
ends:
  - DD Form 1473
  - DD Form 1473, 84 MAR
  - DD Form 1473, JUN 86
  - 83 APR edition may be used until exhausted
  - Previous editions are obsolete
  - Edition of 1 NOV 65 is obsolete
  - Security classification of this page (When Data Entered)
