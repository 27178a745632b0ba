cv:
  name: Ode
  website: [example.org, example.net]
  social_networks: [{network: GitHub, username: ode}]
  sections:
    summary: [Keeps **lights**]
    at_sea:
      - &post
        company: '[Tarn](example.org)'
        start_date: 2021.10
        highlights:
          - *Lit* it
          - Uptime: |
              99
      - <<: *post
    papers: [{title: Beams, authors: [A, B], doi: 10.1/x}, {label: AC, details: "a, b"}, {bullet: One}]
design: {page: {size: us-letter}}
