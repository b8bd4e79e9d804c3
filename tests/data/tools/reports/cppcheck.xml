<?xml version="1.0" encoding="UTF-8"?>
<results version="2">
    <cppcheck version="2.20.0"/>
    <errors>
Checking meter.c ...
        <error id="arrayIndexOutOfBounds" severity="error" msg="Array &apos;marks[2]&apos; accessed at index 2, which is out of bounds." verbose="Array &apos;marks[2]&apos; accessed at index 2, which is out of bounds." cwe="788" file0="meter.c">
            <location file="meter.c" line="6" column="21" info="Array index out of bounds"/>
        </error>
        <error id="nullPointer" severity="error" msg="Null pointer dereference: reading" verbose="Null pointer dereference: reading" cwe="476" file0="meter.c">
            <location file="meter.c" line="7" column="13" info="Null pointer dereference"/>
            <location file="meter.c" line="4" column="20" info="Assignment &apos;reading=NULL&apos;, assigned value is 0"/>
            <symbol>reading</symbol>
        </error>
    </errors>
</results>
