<?xml version='1.0' encoding='UTF-8'?>
<checkstyle version='4.3'>
<file name='deploy.sh' >
</file>
</checkstyle>
