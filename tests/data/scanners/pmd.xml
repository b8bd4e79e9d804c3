<?xml version="1.0" encoding="UTF-8"?>
<pmd xmlns="http://pmd.sourceforge.net/report/2.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://pmd.sourceforge.net/report/2.0.0 https://pmd.github.io/schema/report_2_0_0.xsd" version="7.19.0" timestamp="2026-12-26T19:56:19.002">
<file name="src/main/java/org/meter/Old.java">
<violation beginline="5" endline="5" begincolumn="13" endcolumn="18" rule="UnusedLocalVariable" ruleset="Best Practices" package="org.meter" class="Old" method="same" variable="spare" externalInfoUrl="https://docs.pmd-code.org/snapshot/pmd_rules_java_bestpractices.html#unusedlocalvariable" priority="3">
Avoid unused local variables such as 'spare'.
</violation>
<violation beginline="6" endline="6" begincolumn="16" endcolumn="29" rule="UseEqualsToCompareStrings" ruleset="Error Prone" package="org.meter" class="Old" method="same" externalInfoUrl="https://docs.pmd-code.org/snapshot/pmd_rules_java_errorprone.html#useequalstocomparestrings" priority="3">
Use equals() to compare strings instead of '==' or '!='
</violation>
</file>
</pmd>
