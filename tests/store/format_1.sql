BEGIN TRANSACTION;
CREATE TABLE evcoref_articles (
	number INTEGER NOT NULL, 
	id_digest TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	group_number INTEGER NOT NULL, 
	linked_by TEXT, 
	published TEXT, 
	last_mention INTEGER NOT NULL, 
	boilerplate TEXT NOT NULL, 
	terms BLOB NOT NULL, 
	document TEXT NOT NULL, 
	mentions TEXT NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (id_digest)
);
INSERT INTO "evcoref_articles" VALUES(1,'ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb','0b207fcd7be131f5798a17bcc6ee7aab459fcd5a90ba5d15f8b7c098ddc7d6be',1,'0ad2b63f19d104cf9f76ac13fdd3d8f1b6151d675a0fb954bfdd3fc5900254bb','2024-05-01',0,'[]',X'DCBBA12C1178A90CD3800DB2D087900ED33F152CAF8B97012E441CF9AF782705A959F111DD39BA09','{"id":"a","text":"A ferry sank.","language":"en","mentions":[{"start":8,"end":12,"id":"m1"}],"date":"2024-05-01"}','[{"start":8,"end":12,"id":"m1","trigger":"sank","cluster":"e1","confidence":1.0,"type":"trial","arguments":[{"start":0,"end":7,"role":"participant"}]}]');
INSERT INTO "evcoref_articles" VALUES(2,'3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d','856cb4c1f7baeb5dffb1780166cc48f592cc202256cb9fe8caaeb86b1c2cf388',1,'0ad2b63f19d104cf9f76ac13fdd3d8f1b6151d675a0fb954bfdd3fc5900254bb',NULL,0,'[]',X'C959F4DDD776970BD33F152CAF8B97013F69D6A66E5CF8092B652D74A3C68403','{"id":"b","text":"The sinking.","language":"en","mentions":[{"start":4,"end":11,"id":"m1"}]}','[{"start":4,"end":11,"id":"m1","trigger":"sinking","cluster":"e1","confidence":1.0,"type":"protest"}]');
CREATE TABLE evcoref_changes (
	sequence INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	change TEXT NOT NULL, 
	other INTEGER, 
	PRIMARY KEY (sequence)
);
INSERT INTO "evcoref_changes" VALUES(1,'story',1,'created',NULL);
INSERT INTO "evcoref_changes" VALUES(2,'story',2,'created',NULL);
INSERT INTO "evcoref_changes" VALUES(3,'event',1,'created',NULL);
INSERT INTO "evcoref_changes" VALUES(4,'event',2,'created',NULL);
INSERT INTO "evcoref_changes" VALUES(5,'story',1,'updated',NULL);
INSERT INTO "evcoref_changes" VALUES(6,'story',2,'merged',1);
INSERT INTO "evcoref_changes" VALUES(7,'event',1,'updated',NULL);
INSERT INTO "evcoref_changes" VALUES(8,'event',2,'merged',1);
CREATE TABLE evcoref_counters (
	name TEXT NOT NULL, 
	last INTEGER NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "evcoref_counters" VALUES('article',2);
INSERT INTO "evcoref_counters" VALUES('event',2);
INSERT INTO "evcoref_counters" VALUES('story',2);
INSERT INTO "evcoref_counters" VALUES('change',8);
INSERT INTO "evcoref_counters" VALUES('decision',1);
CREATE TABLE evcoref_decisions (
	decision INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	verdict TEXT NOT NULL, 
	side INTEGER NOT NULL, 
	article INTEGER NOT NULL, 
	mention TEXT NOT NULL, 
	PRIMARY KEY (decision, position)
);
INSERT INTO "evcoref_decisions" VALUES(1,0,'link',0,1,'{"start":8,"end":12,"id":"m1","pieces":[]}');
INSERT INTO "evcoref_decisions" VALUES(1,1,'link',1,2,'{"start":4,"end":11,"id":"m1","pieces":[]}');
CREATE TABLE evcoref_encodings (
	article INTEGER NOT NULL, 
	model TEXT NOT NULL, 
	mentions TEXT NOT NULL, 
	vectors BLOB NOT NULL, 
	kinds BLOB NOT NULL, 
	PRIMARY KEY (article, model)
);
INSERT INTO "evcoref_encodings" VALUES(1,'0ad2b63f19d104cf9f76ac13fdd3d8f1b6151d675a0fb954bfdd3fc5900254bb','[{"start":8,"end":12,"id":"m1","type":"trial","arguments":[{"start":0,"end":7,"role":"participant"}]}]',X'934E554D5059010076007B276465736372273A20273C6632272C2027666F727472616E5F6F72646572273A2046616C73652C20277368617065273A2028312C20332C203332292C207D2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200A48B719B46330FF31B89CCB245531A6218D2800B154B3FC2FCAA55623D33096B1D0B05EB1B030973148B4952C95AC02351C33253176A1D3B33C30BAA89AABAC33C5B768B1042E3031C4A818AF9C32D022DF277AB0D1B3CA21CBA8D423F52F69AF0EAAE8B25B2E3F31FCB40230E4A9C435D134A0301B1EF3B1EB2CFFA4D31E32330AB142B2CC32A71A903056311C31C4B13C2C96B4DCB382316BB17BABEF3653B34BAF5FAC8230572F22B299A9A5A1D8336E3071A805ADF8AE97302DAC3BB2B334',X'934E554D5059010076007B276465736372273A20273C6634272C2027666F727472616E5F6F72646572273A2046616C73652C20277368617065273A2028312C2038292C207D202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200AAE11653FCBAD82BE1621BFBE39A309BF8F2B8FBE9BB5253F5FE613BF02731ABD');
INSERT INTO "evcoref_encodings" VALUES(2,'0ad2b63f19d104cf9f76ac13fdd3d8f1b6151d675a0fb954bfdd3fc5900254bb','[{"start":4,"end":11,"id":"m1","type":"protest"}]',X'934E554D5059010076007B276465736372273A20273C6632272C2027666F727472616E5F6F72646572273A2046616C73652C20277368617065273A2028312C20332C203332292C207D2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200AA72AF321733131B5C530A02B91B24BADB0366D30CD2C0FA3B62456AF7336D7A7B3AFED12B32C87324AB5A1AD38B3B3274A33642834A9DFB422A322B021AF762C792E3C1F262F95B43D329BB126B2D9AAF5372B31E92BA4AF6E2C23B0B335E3A56D1F41AD21AF0F2C32B5BDAA84B4EBA65835C929CEAB05ADE61EBBAD8A253E2A46B194ACC9326FAF2F2F693349B098B4FB353AABB5AB5433C0AC8EA7E635F4A9F5301F2BCE306B326EB5D22C79AEEC2EC12C9AAE91B250B3ABA08AB00FB21B22',X'934E554D5059010076007B276465736372273A20273C6634272C2027666F727472616E5F6F72646572273A2046616C73652C20277368617065273A2028312C2038292C207D202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200A7490FB3EB95EC13EC99805BF6B14C8BEC66C4BBFEF8A793DAF898FBD83A3123D');
CREATE TABLE evcoref_entries (
	kind TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	merged_into INTEGER, 
	group_number INTEGER, 
	first_day TEXT, 
	last_day TEXT, 
	importance FLOAT, 
	words TEXT, 
	record TEXT, 
	PRIMARY KEY (kind, number)
);
INSERT INTO "evcoref_entries" VALUES('story',1,NULL,1,'2024-05-01','2024-05-01',2.68,' a ferry sink ','{"id":"s1","title":"A ferry sank","dates":["2024-05-01","2024-05-01"],"importance":2.68,"articles":[{"document":"a","title":null,"date":"2024-05-01","url":null},{"document":"b","title":null,"date":null,"url":null}],"events":[{"cluster":"e1","label":"A ferry sank","date":null,"status":null,"story":"s1","importance":0.68,"main":true,"representative":{"document":"a","id":"m1","start":8,"end":12,"trigger":"sank","confidence":1.0},"type":"trial","confidence":1.0,"participants":["A ferry"],"places":[],"times":[],"documents":["a","b"],"sources":[{"document":"a","title":null,"date":"2024-05-01","url":null},{"document":"b","title":null,"date":null,"url":null}],"mentions":[{"document":"a","id":"m1","start":8,"end":12,"trigger":"sank","confidence":1.0},{"document":"b","id":"m1","start":4,"end":11,"trigger":"sinking","confidence":1.0}]}]}');
INSERT INTO "evcoref_entries" VALUES('story',2,1,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "evcoref_entries" VALUES('event',1,NULL,1,'2024-05-01','2024-05-01',0.68,' a ferry sink ','{"cluster":"e1","label":"A ferry sank","date":null,"status":null,"story":"s1","importance":0.68,"main":true,"representative":{"document":"a","id":"m1","start":8,"end":12,"trigger":"sank","confidence":1.0},"type":"trial","confidence":1.0,"participants":["A ferry"],"places":[],"times":[],"documents":["a","b"],"sources":[{"document":"a","title":null,"date":"2024-05-01","url":null},{"document":"b","title":null,"date":null,"url":null}],"mentions":[{"document":"a","id":"m1","start":8,"end":12,"trigger":"sank","confidence":1.0},{"document":"b","id":"m1","start":4,"end":11,"trigger":"sinking","confidence":1.0}]}');
INSERT INTO "evcoref_entries" VALUES('event',2,1,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE evcoref_inputs (
	digest TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE evcoref_postings (
	term BIGINT NOT NULL, 
	article INTEGER NOT NULL, 
	weight FLOAT NOT NULL, 
	PRIMARY KEY (term, article)
)
 WITHOUT ROWID

;
INSERT INTO "evcoref_postings" VALUES(114713899996364755,1,0.702454153942943);
INSERT INTO "evcoref_postings" VALUES(114713899996364755,2,9.88900199947801761268e-01);
INSERT INTO "evcoref_postings" VALUES(253545884370691371,2,0.0);
INSERT INTO "evcoref_postings" VALUES(371398191475344430,1,0.0);
INSERT INTO "evcoref_postings" VALUES(700936313661118889,1,0.0);
INSERT INTO "evcoref_postings" VALUES(718425770880821567,2,0.0);
INSERT INTO "evcoref_postings" VALUES(835266925414341065,2,1.48581272518435808516e-01);
INSERT INTO "evcoref_postings" VALUES(912392414677810140,1,1.14526517525891435855e-01);
INSERT INTO "evcoref_postings" VALUES(1049488043587502291,1,0.702454153942943);
CREATE TABLE evcoref_store (
	format INTEGER NOT NULL, 
	model TEXT NOT NULL, 
	model_folder BLOB NOT NULL, 
	languages TEXT NOT NULL
);
INSERT INTO "evcoref_store" VALUES(1,'0ad2b63f19d104cf9f76ac13fdd3d8f1b6151d675a0fb954bfdd3fc5900254bb',X'6D6F64656C','en nl');
CREATE INDEX ix_evcoref_articles_group_number ON evcoref_articles (group_number);
CREATE INDEX evcoref_entries_by_day ON evcoref_entries (kind, last_day, first_day);
CREATE INDEX ix_evcoref_entries_group_number ON evcoref_entries (group_number);
CREATE INDEX ix_evcoref_decisions_article ON evcoref_decisions (article);
COMMIT;
