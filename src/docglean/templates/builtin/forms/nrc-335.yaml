# NRC Form 335, the Bibliographic Data Sheet of the US Nuclear Regulatory Commission, as printed since 1989.
name: nrc-335
match:
  page: form
  caption: [Bibliographic Data Sheet, NRC Form 335]
  share: 0.4
fields:
  title: {label: 2. Title and subtitle, dc: title, required: true}
  authors: {label: 5. Author(s), type: names, dc: creator}
  date: {label: 3. Date report published, type: date, dc: date, exclude: [Month, Year, Month Year]}
  report_number: {label: "1. Report number (Assigned by NRC, Add Vol., Supp., Rev., and Addendum Numbers, if any.)", dc: identifier}
  publisher:
    label: &performer >-
      8. Performing organization - name and address (If NRC, provide Division, Office or Region,
      U.S. Nuclear Regulatory Commission, and mailing address; if contractor, provide name and mailing address.)
    dc: publisher
  sponsor:
    label: &sponsor >-
      9. Sponsoring organization - name and address (If NRC, type "Same as above"; if contractor, provide NRC Division,
      Office or Region, U.S. Nuclear Regulatory Commission, and mailing address.)
    dc: contributor
  type: {label: 6. Type of report, dc: type}
  period: {label: 7. Period covered (Inclusive Dates), dc: coverage}
  abstract: {label: 11. Abstract (200 words or less), dc: description}
  subjects:
    label: 12. Key words/descriptors (List words or phrases that will assist researchers in locating the report.)
    dc: subject
  rights: {label: 13. Availability statement, dc: rights}
  performing_organization: {label: *performer}
  sponsoring_agency: {label: *sponsor}
  grant_number: {label: 4. FIN or grant number}
  supplementary_notes: {label: 10. Supplementary notes}
  page_classification: {label: (This Page)}
  report_classification: {label: (This Report)}
  number_of_pages: {label: 15. Number of pages}
  price: {label: 16. Price}
ends: [14. Security classification, NRC Form 335 (2-89), NRC Form 335 (12-2010), Printed on recycled paper]
