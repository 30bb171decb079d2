/** Short names of well-known products, and the kinds of product that people ask for without naming one. */
export const PRODUCTS = `
github, gh
gitlab, glab
mongodb, mongo
postgresql, postgres, pg, psql
sql server, mssql
elasticsearch, elastic, opensearch
dynamodb, dynamo
bigquery, bq
aws, amazon web services
gcp, google cloud
azure devops, ado
terraform, tf
google drive, gdrive
google calendar, gcal
google maps, gmaps
microsoft, ms
office 365, microsoft 365, m365, o365
twitter, x
youtube, yt
instagram, insta, ig
facebook, fb
salesforce, sfdc
devtools, dev tools, developer tools
chrome, chromium
typescript, ts
python, py
git > github, gitlab, bitbucket
chat > slack, discord, telegram, mattermost
email, mail, inbox > gmail, outlook
ticket, issue tracker > jira, linear
wiki > confluence, notion
crm > salesforce, hubspot
spreadsheet > excel, airtable
browser > playwright, puppeteer, chrome, selenium
database, sql > postgres, postgresql, mysql, sqlite
container > docker
cluster, pod, helm > kubernetes, kubectl
design, mockup > figma
jira, confluence > atlassian
gmail, outlook > mail, email
excel, xlsx > spreadsheet, workbook, worksheet
onedrive, gdrive, google drive, dropbox > drive, file
android, ios, iphone > mobile, device
`;
