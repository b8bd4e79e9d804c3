<?xml version="1.0" encoding="UTF-8"?>
<results>
    <error file="meter.c" line="6" id="arrayIndexOutOfBounds" severity="error" msg="Array &apos;marks[2]&apos; accessed at index 2, which is out of bounds."/>
    <error file="meter.c" line="7" id="nullPointer" severity="error" msg="Null pointer dereference: reading"/>
</results>
