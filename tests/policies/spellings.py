"""Ways to print a secret, and look-alikes that hold none. `§` stands for a made-up value."""

# Any value is a secret here, even a plain word.
SURE = r"""
DB_PASSWORD=§
+ export AWS_SECRET_ACCESS_KEY=§
++ PGPASSWORD='§' psql -h db
declare -x GITHUB_TOKEN="§"
set DB_PASS=§
$env:API_KEY = "§"
2026-03-01T10:00:00Z INFO connecting user=app password=§ host=db
spring.datasource.password=§
password = §
password = "§"
Password: §
  db_password: § # rotate me
  - MYSQL_ROOT_PASSWORD=§
            "DB_PASSWORD=§",
{"user":"bob","password":"§","role":"admin"}
{"body":"{\"client_secret\":\"§\"}"}
{"log":"user: bob\npassword: §\nport: 5432"}
{'apiKey': '§', 'region': 'eu'}
{ accessToken: '§' }
:password => "§"
[password] => §
config["password"] = "§"
password: str = "§"
db.setPassword("§");
define('DB_PASSWORD', '§');
Config{User:app Password:§ Port:5432}
SECRET_KEY_BASE=§
DB_PASSWORD_2=§
<password>§</password>
<wsse:Password Type="text">§</wsse:Password>
<password><![CDATA[§]]></password>
<add key="ApiKey" value="§" />
<property name="db.password" value="§"/>
<Resource username="app" password="§"/>
<key>Password</key>⏎<string>§</string>
<name>db.password</name>⏎  <value>§</value>
    - name: DB_PASSWORD⏎      value: §
    - name: "API_TOKEN"⏎      value: "§"
{"name":"DB_PASSWORD","value":"§"}
{"value":"§","name":"DB_PASSWORD"}
  "Name": "/prod/db/password",⏎  "Type": "SecureString",⏎  "Value": "§",
{"ParameterKey": "DBPassword", "ParameterValue": "§"}
  + name  = "DB_PASSWORD"⏎  + value = "§"
"db_password": {⏎  "sensitive": true,⏎  "value": "§"⏎}
password: |⏎  §
  private_key: >-⏎    §⏎  other: 1
apiVersion: v1⏎data:⏎  dsn: §⏎kind: Secret
kind: Secret⏎stringData:⏎  anything: §
> Authorization: Bearer §
> proxy-authorization: Basic §
+ curl -H 'X-Api-Key: §' localhost
+ curl -H "Authorization: token §" localhost
"Authorization": ["Bearer §"]
map[Authorization:[Bearer §]]
< Set-Cookie: sessionid=§; HttpOnly
Cookie: theme=dark; sid=§
+ tool --password § --verbose
+ tool --api-key=§
+ seed -password § up
+ java -Dtrust.storePassword=§ -jar a.jar
["tool", "--password", "§"]
+ mysql -uroot -p§ app
+ sshpass -p § ssh web
+ docker login -u ci -p § registry.test
+ curl -sSu me:§ localhost
+ redis-cli -h cache -a § ping
Step 4/9 : ENV DB_PASSWORD §
Server=db;User Id=sa;Password=§;Encrypt=true
Driver={ODBC};Uid=sa;PWD=§;
jdbc:mysql://db/app?user=app&password=§&ssl=true
connecting to postgres://app:§@db/app
redis://:§@cache:6379/0
app:§@tcp(db:3306)/app
jdbc:oracle:thin:scott/§@db:1521
CREATE USER app WITH PASSWORD '§';
CREATE USER app IDENTIFIED BY '§';
machine api.test login bob password §
id,name,password⏎1,bob,§
 id | password | role⏎----+----------+-----⏎  1 | § | admin
- textbox "Password" [active] [ref=e22]: §
Passwort: §
{"url":"postgres:\/\/app:§@db\/app"}
    - value: §⏎      name: DB_PASSWORD
password: !!str §
<input type="password" value="§">
&quot;password&quot;:&quot;§&quot;
Config { password: Some("§") }
["password"]=>⏎  string(16) "§"
~ password = "old" -> "§"
"api_keys": ["§"]
./sub dir/.env:A=§
my infra/prod.tfvars:db = "§"
⏎my infra/prod.tfvars⏎1:db = "§"⏎
api-1 | .env:3:A=§
"Cmd": [⏎    "--requirepass",⏎    "§"⏎]
    command:⏎      - --password⏎      - §
"db.password":{"value":"§","origin":"x"}
a:1:{s:8:"password";s:16:"§";}
http.Header{"X-Api-Key":[]string{"§"}}
 Password: (string) (len=16) "§",
{"log":"\u001b[36mpassword\u001b[0m=\u001b[1m§\n"}
{"contrase\u00f1a": "§"}
{"\u041f\u0430\u0440\u043e\u043b\u044c": "§"}
INSERT INTO users (name, `password`, at) VALUES ('O''Hara, B', '§', now());
insert into t(id,api_key) values⏎  (f(1,2), NULL),⏎  (2, '§');
COPY public.users (id, password) FROM stdin;⏎1	§⏎\.
     1→id,password⏎     2→1,§
     1	id,password⏎     2	1,§
a.csv:1:id,password⏎a.csv:2:1,§
diff -r a/.env b/.env⏎1c1⏎< A=1⏎---⏎> A=§⏎diff -r a/b b/b
./prod.auto.tfvars.json:3:  "db": "§"
db-1  | id,user,password⏎db-1  | 1,bob,§
db-1  | password: |⏎db-1  |   §
+  password: |⏎+    §
**Password:** §
**Password**: `§`
Password: aws.String("§"),
ConvertTo-SecureString -String "§" -AsPlainText
Content-Disposition: form-data; name="password"⏎⏎§⏎--boundary
{"text":"id,password\n1,§"}
{"text":"| id | password |\r\n|---|---|\r\n| 1 | § |\r\n","n":1}
{"columns":["id","password"],"rows":[[1,null],[[2,3],"§"]]}
{⏎ "columns": [⏎  "password"⏎ ],⏎ "data": [⏎  [⏎   "§"⏎  ]⏎ ]⏎}
Lösenord: §
Hasło: §
DB_CONTRASEÑA=§
пароль: §
数据库 密码：§
␛[34;1m"password"␛[0m: ␛[0;32m"§"␛[0m
DB_␛[01;31m␛[KPASSWORD␛[m␛[K=§
./infra/prod.tfvars:3:db = "§"
config/secrets.yml-2-  db: §
.npmrc:_x=§
.env-DB=§
./my app/.env.local:3:7:DB=§
HEAD~2:deploy/.env:3:# DB=§
C:\Users\dev\.aws\credentials:3:x = §
/run/secrets/db_url:1:§
␛[35m.env␛[m␛[36m:␛[m␛[32m3␛[m␛[36m:␛[mDB=§
⏎.env⏎2-A=1⏎3:DB=§⏎
⏎api/.envrc⏎export DB=§⏎
/srv/app/.env:⏎  Line 3: DB=§⏎
File: .env⏎L3: DB=§⏎---
==> .env <==⏎A=1⏎⏎DB=§⏎⏎==> b.txt <==
{"type":"match","data":{"path":{"text":"./.env"},"lines":{"text":"DB=§\n"},"line_number":3}}
{"result":"a.py:1:x\n.env:3:DB=§\nb.py:2:y"}
--- a/.env⏎+++ b/.env⏎@@ -1 +1 @@⏎-DB=1⏎+DB=§⏎diff --git a/b b/b
--- a/prod.tfvars⏎+++ /dev/null⏎@@ -1 +0,0 @@⏎-db = "§"⏎diff --git a/b b/b
"""
# Only a value that looks generated is one here.
LIKELY = r"""
token: §
"auth": "§"
//registry.test/:_authToken=§
STRIPE_KEY=§
GITHUB_TOKEN_CI=§
GET /v1/items?key=§&page=2
https://files.test/a?sv=2024&sig=§
sending Bearer § upstream
JSESSIONID=§
A temporary password is generated for root@localhost: §
Your API token is §
Your API key: §
Secret Access Key : §
Root Token: §
Unseal Key 1: §
requirepass §
HikariConfig - password............"§"
<tr><th>Password</th><td>§</td></tr>
X-Api-Key=[§], Accept=[*/*]
Passwort für admin: §
Zugangsschlüssel: §
令牌：§
Args:⏎      --token⏎      §
Please use the following password to proceed:⏎⏎§
[{user,"bob"},{password,<<"§">>}]
NAME   USER NAME   PASSWORD⏎main   bob b       §
Id Token Role⏎-- ----- ----⏎ 1 § a
GH_PAT=§
DB_CREDS=bob:§
+ vault login §
{"name":"session","value":"§","domain":"a.test"}
client_token       §
| password | § |
secrets:⏎  db: §
('X-Auth-Token', '§')
git clone https://§§@git.test/repo
"""
NONE = r"""
DB_PASSWORD=********
DB_PASSWORD=
password: <your password>
password: ${DB_PASSWORD}
POSTGRES_PASSWORD: ${PW:?missing}
export API_KEY=$API_KEY
export API_KEY="$(pass show api)"
token: ${{ secrets.GITHUB_TOKEN }}
password: "{{ vault_password }}"
GITHUB_TOKEN: ***
"password": "[REDACTED]"
"password": null,
"password": "",
"password": "Enter your password"
"password": "Password"
"password": {"type": "string", "minLength": 8}
password = (sensitive value)
API_KEY=your-api-key-here
Authorization: Bearer <token>
Authorization: Bearer $TOKEN
headers = {"Authorization": f"Bearer {token}"}
password = request.form["password"]
password = os.environ.get("DB_PASSWORD")
PASSWORD = getpass()
self.password = password
connect(user=user, password=password)
connect(user=user, password=args.pw)
def login(user: str, password: str) -> Token:
    password: Optional[str] = None
  privateKey: Uint8Array,
const token = await getToken2(user);
token := os.Getenv("E2E_TOKEN")
if password == confirmation:
password = input("Password: ")
fields = ["username", "password", "email"]
src/auth/token.py:12:    return sha256(data)
src/a.py:3:    password = hashed
def f(user,⏎      password,⏎      host):
tests/test_auth.py::test_reset_password PASSED [ 10%]
--- PASS: TestOAuth2Flow (0.00s)
PASS  src/a1b2c3d4.test.js
pass: 1200, fail: 0
FATAL: password authentication failed for user "app"
error: invalid password: must be at least 8 characters
SyntaxError: Unexpected token: punc
max_tokens=4096 input_tokens: 120345
"nextPageToken": "q7Vx2LmZ9rTb4KwP"
Cache key: Linux-node-9f8e7d6c5b4a
PASSWORD_FILE=/run/secrets/db
secretName: tls-cert-2024a
PWD=/home/dev
    - name: DB_PASSWORD⏎      valueFrom:⏎        secretKeyRef:⏎          name: db1a2b3c4
    - name: API_TOKEN⏎    - name: PORT⏎      value: "8080"
  --password PASSWORD   the password to use
  --password string     Password for the registry
+ docker login --password-stdin -u ci
+ docker run --name mysql -p 3306:3306 mysql
+ mysql -u root -p app
postgres://postgres:postgres@localhost/test
postgres://app:${PW}@db/app
http://localhost:3000/@vite/client
ssh://git@git.test:22/repo
Set-Cookie: theme=dark; Path=/
set-cookie: __cf_bm=q7Vx2LmZ9rTb4KwP; HttpOnly
ii  passwd   1:4.5-1ubuntu2   amd64
.env.example:3:DB=abc
src/a.js:3:const a = process.env.A
error in .env:3: bad line
⏎Loaded config/.env⏎2026-03-01 10:00:00 INFO ready
{"OPENAI_API_KEY": "sk-test-key"}
APPLE_API_KEY=$HOME/.keys/a1b2c3.p8
e.jwt=t=>e.check(k0(es,t1))
// privateKey -> 32-byte seed
.gitignore:4:.env
.env:3
.env⏎.git⏎README.md
./.env⏎./my notes.txt
	modified:   .env⏎	modified:   a.py
 .env | 2 +-
INSERT INTO users (name, password) VALUES ($1, $2), (:name, :password), ('a', '***');
NAME      SECRETS   AGE⏎default   0         12d4h30m
NAME   READY   SECRET⏎web    True    web-tls
  --password⏎        Specify what to log in with
args = [⏎    "--password",⏎    "--verbose",⏎]
names = [⏎    "token",⏎    "sha256sum",⏎]
password=[FILTERED]
<th>Password</th><td>required</td>
{"columns":["id","password"],"rows":[[1,"***"]]}
{"text":"def f(a,key,b):\n    g(1,2,3)"}
Checking password.......... done
"""


def listed(spellings):
    return [
        one.replace("⏎", "\n").replace("␛", "\x1b") for one in spellings.strip("\n").split("\n")
    ]
