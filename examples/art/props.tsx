<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="props" tilewidth="180" tileheight="104" tilecount="10" columns="0">
 <tile id="0" type="crate">
  <image width="20" height="20" source="crate.png"/>
 </tile>
 <tile id="1" type="crate">
  <properties>
   <property name="weight" type="float" value="4"/>
  </properties>
  <image width="24" height="24" source="iron-crate.png"/>
 </tile>
 <tile id="2" type="enemy">
  <image width="24" height="24" source="ogre.png"/>
 </tile>
 <tile id="3" type="seesaw">
  <image width="180" height="10" source="plank.png"/>
 </tile>
 <tile id="4" type="seesaw">
  <image width="100" height="10" source="short-plank.png"/>
 </tile>
 <tile id="5">
  <image width="44" height="44" source="trestle.png"/>
 </tile>
 <tile id="6">
  <image width="88" height="104" source="tree.png"/>
 </tile>
 <tile id="7">
  <image width="88" height="104" source="autumn-tree.png"/>
 </tile>
 <tile id="8">
  <image width="44" height="20" source="bush.png"/>
 </tile>
 <tile id="9">
  <image width="30" height="44" source="flag.png"/>
 </tile>
</tileset>
