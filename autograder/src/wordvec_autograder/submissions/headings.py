"""What offices call a roster's columns. Case, accents, spaces and punctuation do not matter."""

FIRST_CHOICES = ("student", "student id", "id", "username", "login", "login id", "canvas user id")
"""Of a roster's ids, these become the `student`, in this order, before any below."""

NUMBER = (
    *("student number", "student no", "student nr", "student num", "student id number"),
    *("student id no", "student id", "id number", "id no", "sid", "sis user id", "sis id"),
    *("matriculation number", "matriculation no", "matric number", "matric no", "roll number"),
    *("roll no", "registration number", "registration no", "reg no", "enrolment number"),
    *("enrollment number", "enrolment no", "enrollment no", "candidate number", "university id"),
    *("Matrikelnummer", "Matrikelnr", "Matrikel", "Matr.-Nr.", "Mtknr", "ID-Nummer"),
    *("studentnummer", "studentennummer", "studienummer", "opiskelijanumero", "numer albumu"),
    *("nr albumu", "numer indeksu", "nr indeksu", "matricule", "numéro étudiant", "n° étudiant"),
    *("numéro d'étudiant", "no étudiant", "code étudiant", "numéro d'identification"),
    *("matrícula", "matricola", "numero di matricola", "número de matrícula", "número de ID"),
    *("número de estudiante", "número de estudante", "número de aluno", "öğrenci no"),
    *("öğrenci numarası", "NIM", "MSSV", "mã sinh viên", "номер студенческого билета"),
    *("номер зачётной книжки", "الرقم الجامعي", "学号", "學號", "学生学号", "学生编号", "学籍号"),
    *("学籍番号", "学生番号", "학번"),
)
LOGIN = (
    *("username", "login", "login id", "login name", "sis login id", "netid", "user id"),
    *("Benutzername", "Anmeldename", "Benutzerkennung", "identifiant", "nom d'utilisateur"),
    *("usuario", "nombre de usuario", "nome utente", "gebruikersnaam", "логин"),
    *("用户名", "账号", "帳號", "ユーザ名", "ユーザー名", "아이디"),
)
ROW_NUMBER = (
    *("id", "no", "nr", "n°", "#", "number", "serial no", "s no", "sl no", "sr no", "lfd nr"),
    *("Nummer", "lp", "序号", "序號", "编号", "編號", "番号", "번호"),
)
NAME = (
    *("name", "full name", "student name", "vollständiger Name", "nom complet", "nom et prénom"),
    *("nom prénom", "nom", "nombre completo", "nombre y apellidos", "apellidos y nombre"),
    *("nombre", "nome completo", "nome", "naam", "namn", "navn", "nimi", "imię i nazwisko"),
    *("ad soyad", "adı soyadı", "nama", "họ và tên", "ФИО", "الاسم", "姓名", "学生姓名", "氏名"),
    *("名前", "이름", "성명"),
)
FIRST_NAME = (
    *("first name", "given name", "given names", "forename", "Vorname", "prénom", "voornaam"),
    *("förnamn", "fornavn", "etunimi", "imię", "имя", "名"),
)
LAST_NAME = (
    *("last name", "surname", "family name", "Nachname", "Familienname", "nom de famille"),
    *("apellidos", "apellido", "cognome", "sobrenome", "apelido", "achternaam", "efternamn"),
    *("etternavn", "efternavn", "sukunimi", "nazwisko", "фамилия", "姓"),
)
EMAIL = (
    *("email", "email address", "student email", "mail", "E-Mail-Adresse", "courriel"),
    *("adresse de courriel", "adresse e-mail", "adresse mail", "correo", "correo electrónico"),
    *("dirección de correo", "indirizzo email", "e-mailadres", "e-post", "e-posta", "sähköposti"),
    *("электронная почта", "邮箱", "电子邮箱", "电子邮件", "電子郵件", "メール", "メールアドレス"),
    *("이메일",),
)
GROUP = (
    *("group", "group name", "team", "team name"),
    *("Gruppe", "groupe", "grupo", "gruppo", "groep", "grupa", "grupp", "ryhmä", "skupina"),
    *("группа", "小组", "组", "分組", "群組", "グループ", "그룹"),
    *("group number", "group no", "Gruppenname", "équipe", "equipo", "组号", "组别", "分组"),
)
