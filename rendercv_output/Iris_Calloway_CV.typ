// Import the rendercv function and all the refactored components
#import "@preview/rendercv:0.3.0": *

// Apply the rendercv template with custom configuration
#show: rendercv.with(
  name: "Iris Calloway",
  title: "Iris Calloway - CV",
  footer: context { [#emph[Iris Calloway -- #str(here().page())\/#str(counter(page).final().first())]] },
  top-note: [ #emph[Last updated in Dec 2026] ],
  locale-catalog-language: "en",
  text-direction: ltr,
  page-size: "us-letter",
  page-top-margin: 0.7in,
  page-bottom-margin: 0.7in,
  page-left-margin: 0.7in,
  page-right-margin: 0.7in,
  page-show-footer: true,
  page-show-top-note: true,
  colors-body: rgb(0, 0, 0),
  colors-name: rgb(0, 79, 144),
  colors-headline: rgb(0, 79, 144),
  colors-connections: rgb(0, 79, 144),
  colors-section-titles: rgb(0, 79, 144),
  colors-links: rgb(0, 79, 144),
  colors-footer: rgb(128, 128, 128),
  colors-top-note: rgb(128, 128, 128),
  typography-line-spacing: 0.6em,
  typography-alignment: "justified",
  typography-date-and-location-column-alignment: right,
  typography-font-family-body: "Source Sans 3",
  typography-font-family-name: "Source Sans 3",
  typography-font-family-headline: "Source Sans 3",
  typography-font-family-connections: "Source Sans 3",
  typography-font-family-section-titles: "Source Sans 3",
  typography-font-size-body: 10pt,
  typography-font-size-name: 30pt,
  typography-font-size-headline: 10pt,
  typography-font-size-connections: 10pt,
  typography-font-size-section-titles: 1.4em,
  typography-small-caps-name: false,
  typography-small-caps-headline: false,
  typography-small-caps-connections: false,
  typography-small-caps-section-titles: false,
  typography-bold-name: true,
  typography-bold-headline: false,
  typography-bold-connections: false,
  typography-bold-section-titles: true,
  links-underline: false,
  links-show-external-link-icon: false,
  header-alignment: center,
  header-photo-width: 3.5cm,
  header-space-below-name: 0.7cm,
  header-space-below-headline: 0.7cm,
  header-space-below-connections: 0.7cm,
  header-connections-hyperlink: true,
  header-connections-show-icons: false,
  header-connections-display-urls-instead-of-usernames: false,
  header-connections-separator: "",
  header-connections-space-between-connections: 0.5cm,
  section-titles-type: "with_partial_line",
  section-titles-line-thickness: 0.5pt,
  section-titles-space-above: 0.5cm,
  section-titles-space-below: 0.3cm,
  sections-allow-page-break: true,
  sections-space-between-text-based-entries: 0.3em,
  sections-space-between-regular-entries: 1.2em,
  entries-date-and-location-width: 4.15cm,
  entries-side-space: 0.2cm,
  entries-space-between-columns: 0.1cm,
  entries-allow-page-break: false,
  entries-short-second-row: true,
  entries-degree-width: 1cm,
  entries-summary-space-left: 0cm,
  entries-summary-space-above: 0cm,
  entries-highlights-bullet:  "•" ,
  entries-highlights-nested-bullet:  "•" ,
  entries-highlights-space-left: 0.15cm,
  entries-highlights-space-above: 0cm,
  entries-highlights-space-between-items: 0cm,
  entries-highlights-space-between-bullet-and-text: 0.5em,
  date: datetime(
    year: 2026,
    month: 12,
    day: 31,
  ),
)


= Iris Calloway

  #headline([Engineer 44])

#connections(
  [#link("mailto:iris@example.com", icon: false, if-underline: false, if-color: false)[iris\@example.com]],
)


== Summary

I build the systems that decide where things go and when they arrive. Over eleven years I have taken routing, forecasting and warehouse software from first prototype to national scale, and left each team able to run it without me.

== Work

#regular-entry(
  [
    #strong[Fernway Freight], Staff Engineer

    #summary[Sets the technical direction for four teams that plan 60,000 deliveries a day.]

    - Designed a route planner that replans in 3 seconds instead of overnight, saving 9\% of fleet miles

    - Moved dispatch to two active regions; it has since stayed up through three cloud outages

    - Started a weekly design clinic that halved the time from proposal to first release

    - Coached two engineers into their first roles as team leads

  ],
  [
    Portland, OR

    May 2021 – present

  ],
)

#regular-entry(
  [
    #strong[Juniper Grocers], Senior Software Engineer

    - Built the demand forecast behind ordering in 140 stores, which cut spoiled produce by a fifth

    - Scaled online checkout to twelve times its usual load in one month, with no lost orders

    - Replaced a \$400K vendor contract with a stock service that three people maintain

  ],
  [
    Denver, CO

    Feb 2018 – Apr 2021

  ],
)

#regular-entry(
  [
    #strong[Oxbow Robotics], Software Engineer

    - Wrote the traffic controller that lets 250 warehouse robots share aisles without deadlock

    - Made a simulator that replays a full shift in four minutes, now run before every release

  ],
  [
    Pittsburgh, PA

    Aug 2015 – Jan 2018

  ],
)

== Education

#education-entry(
  [
    #strong[Alder Ridge University], Applied Mathematics

  ],
  [
    Jan 2011 – Jan 2015

  ],
  degree-column: [
    #strong[BSc]
  ],
)

== Projects

#regular-entry(
  [
    #strong[Milepost]

    #summary[An open-source library of travel-time estimates, used by a dozen city transit agencies.]

  ],
  [
    Jan 2020 – present

  ],
)

== Skills

#strong[Programming:] Rust, Python, TypeScript, SQL

#strong[Platforms:] PostgreSQL, Kafka, Kubernetes, Terraform

#strong[Methods:] Optimization, Forecasting, Capacity planning

== Languages

#strong[English:] Native

#strong[Spanish:] Professional
