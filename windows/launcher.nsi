; "Start Rollbook.exe". A shortcut cannot hold a relative path, and a .cmd file would open a console.
Target amd64-unicode
Name "Rollbook"
OutFile "${APP}/Start Rollbook.exe"
Icon "${ICON}"
RequestExecutionLevel user
SilentInstall silent

!include FileFunc.nsh

Section
    IfFileExists "$EXEDIR\runtime\pythonw.exe" start
    MessageBox MB_ICONINFORMATION "Rollbook needs the rest of its folder. Right-click the zip, choose Extract All, \
        and start Rollbook from the folder that it makes."
    Quit
start:
    ${GetParameters} $1
    ClearErrors
    ExecWait '"$EXEDIR\runtime\pythonw.exe" -X utf8 -m rollbook.desktop $1' $0
    IfErrors failed
    ; Rollbook shows its own failures in a page, and then exits with 3.
    IntCmp $0 0 done
    IntCmp $0 3 done
failed:
    MessageBox MB_ICONSTOP "Rollbook could not run ($0). This computer may block it, or some of its files may be \
        missing. Extract or install it again; your classes are kept elsewhere, and are safe."
done:
SectionEnd
