<document><style styleId="H"><basedOn val="H"/><rPr><b/><sz val="28"/></rPr></style>
<p><hyperlink id="a"><r><t>Ode</t><tab/><t>x</t><br/></r></hyperlink><txbxContent><p><r><t>Box</t></r></p></txbxContent></p>
<p><pPr><pStyle val="H"/><outlineLvl val="1"/></pPr><r><t>Skills</t></r></p><!-- c -->
<tr><tc><p><r><t>Work</t></r></p><p><r><t>2019</t></r></p></tc><tc><p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>Lit</t></r></p></tc></tr>
<pgSz w="12240"/></document>
