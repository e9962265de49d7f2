"""Sheets and file names as Canvas and Moodle make them."""

NAMES = {11: "Sends Early", 12: "Mails Work", 13: "Quiet Member", 14: "Other Person"}
LOGINS = {11: "early", 12: "mails", 13: "quiet", 14: "other"}


def canvas_sheet(ids=(11, 12), grades=None, groups=None):
    extra = ",group" if groups else ""
    lines = [
        f"Student,ID,SIS Login ID,Section{extra},a1 (9)",
        f"Points Possible,,,{extra[:1]},100.00",
    ]
    for n in ids:
        group = f",{groups.get(n, '')}" if groups else ""
        lines.append(f"{NAMES[n]},{n},{LOGINS[n]},A{group},{(grades or {}).get(n, '')}")
    return "\n".join(lines) + "\n"


def moodle_sheet(ids=(11, 12), grades=None, groups=None, times=None, maximum="100.00"):
    lines = [
        f"Identifier,Full name,Email address,Status,{'Group,' if groups else ''}Grade,"
        "Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade),"
        "Feedback comments"
    ]
    for n in ids:
        group, grade = f"{groups.get(n, '')}," if groups else "", (grades or {}).get(n, "")
        lines.append(
            f"Participant {n},{NAMES[n]},{LOGINS[n]}@example.org,-,{group}{grade},{maximum},Yes,"
            f'"{(times or {}).get(n, "-")}",-,'
        )
    return "\n".join(lines) + "\n"


def canvas_id(n):
    return f"{NAMES[n].replace(' ', '').lower()}_{n}"


def canvas_file(n, attachment, name="a1.zip"):
    return f"{canvas_id(n)}_{attachment}_{name}"


def moodle_id(n):
    return f"{NAMES[n]}_{n}"


def moodle_file(n, name="a1.zip"):
    return f"{moodle_id(n)}_assignsubmission_file/{name}"
